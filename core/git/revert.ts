import { ArcherError, hasHunks, type CommitRange, type FileChange } from "../protocol/index.ts";
import { pathspecs } from "./diff.ts";
import type { Git } from "./git.ts";

export interface Hunk {
  /** Where it starts in the new file. */
  line: number;
  /** Its lines, each behind a space, a plus or a minus. */
  text: string;
}

async function patchOf(git: Git, { from, to }: CommitRange, file: FileChange): Promise<Buffer> {
  return (await git.run(["diff-tree", "-r", "-M", "--binary", "-U1", from, to, "--", ...pathspecs(file)])).stdout;
}

function split(patch: string): { header: string; hunks: (Hunk & { count: number; heading: string })[] } {
  const [header = "", ...parts] = patch.split(/(?<=\n)(?=@@ )/);
  const hunks = parts.map((part) => {
    const [heading, start, count = "1"] = /^@@ \S+ \+(\d+)(?:,(\d+))?[^\n]*\n/.exec(part)!;
    return { heading, line: Number(start), count: Number(count), text: part.slice(heading.length) };
  });
  return { header, hunks };
}

/** The parts of a file's change that can be reverted one by one. */
export async function hunksOf(git: Git, range: CommitRange, file: FileChange): Promise<Hunk[]> {
  return split((await patchOf(git, range, file)).toString()).hunks;
}

/** Takes a file's change, or its hunk at `line`, out of the working tree. Later edits elsewhere in the file stay. */
export async function revertInWorkingTree(
  git: Git,
  range: CommitRange,
  file: FileChange,
  line?: number,
): Promise<void> {
  const patch = await patchOf(git, range, file);
  // Latin-1 carries every byte through unchanged.
  const input =
    line !== undefined && hasHunks(file) ? Buffer.from(hunkAt(patch.toString("latin1"), line), "latin1") : patch;
  if (input.length === 0) throw new ArcherError("refused", `There is no change to ${file.path} at that place.`);
  const { exitCode } = await git.run(["apply", "--reverse", "--whitespace=nowarn", "-"], { input, answers: [1] });
  if (exitCode === 0) return;
  throw new ArcherError("refused", `${file.path} has changed there since, so nothing was reverted.`, {
    cure: "Edit the file by hand, or revert the later change first.",
  });
}

function hunkAt(patch: string, wanted: number): string {
  const { header, hunks } = split(patch);
  const hunk = hunks.find(({ line, count }) => wanted >= line && wanted < line + Math.max(1, count));
  const name = /\n\+\+\+ (.*)/.exec(header)?.[1];
  return hunk && name ? `--- ${name}\n+++ ${name}\n${hunk.heading}${hunk.text}` : "";
}
