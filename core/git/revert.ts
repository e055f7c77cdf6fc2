import { ArcherError, type CommitRange, type FileChange } from "../protocol/index.ts";
import { pathspecs } from "./diff.ts";
import type { Git } from "./git.ts";

/** Takes a file's change, or its hunk at `line`, out of the working tree. Later edits elsewhere in the file stay. */
export async function revertInWorkingTree(
  git: Git,
  { from, to }: CommitRange,
  file: FileChange,
  line?: number,
): Promise<void> {
  const { stdout } = await git.run(["diff-tree", "-r", "-M", "--binary", "-U1", from, to, "--", ...pathspecs(file)]);
  const hasHunks = !file.binary && (file.status === "modified" || file.status === "renamed");
  // Latin-1 carries every byte through unchanged.
  const input =
    line !== undefined && hasHunks ? Buffer.from(hunkAt(stdout.toString("latin1"), line), "latin1") : stdout;
  if (input.length === 0) throw new ArcherError("refused", `There is no change to ${file.path} at that place.`);
  const { exitCode } = await git.run(["apply", "--reverse", "--whitespace=nowarn", "-"], { input, answers: [1] });
  if (exitCode === 0) return;
  throw new ArcherError("refused", `${file.path} has changed there since, so nothing was reverted.`, {
    cure: "Edit the file by hand, or revert the later change first.",
  });
}

function hunkAt(patch: string, line: number): string {
  const [header, ...hunks] = patch.split(/(?<=\n)(?=@@ )/);
  const hunk = hunks.find((text) => {
    const [, start, count = "1"] = /^@@ \S+ \+(\d+)(?:,(\d+))?/.exec(text)!;
    return line >= Number(start) && line < Number(start) + Math.max(1, Number(count));
  });
  const name = /\n\+\+\+ (.*)/.exec(header!)?.[1];
  return hunk && name ? `--- ${name}\n+++ ${name}\n${hunk}` : "";
}
