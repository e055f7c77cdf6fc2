import { pathsOf, type CommitRange, type FileChange } from "../protocol/index.ts";
import { literal, type Git } from "./git.ts";

/** Plumbing, so that the user's colour, pager, prefix and diff driver settings change nothing. */
const DIFF = ["diff-tree", "-r", "-M"];
const PLAIN_NAMES = ["core.quotePath=false"];
const STATUSES: Record<string, FileChange["status"]> = { A: "added", D: "deleted", R: "renamed" };
/** Windows allows a command line 32,000 characters. */
const PATHS_PER_CALL = 60;

export interface TreeChange extends Pick<FileChange, "path" | "oldPath" | "status"> {
  mode: string;
  blob: string;
  oldBlob: string;
}

export async function treeChanges(git: Git, { from, to }: CommitRange): Promise<(TreeChange & FileChange)[]> {
  const fields = await git.fields([...DIFF, "-z", "--raw", "--numstat", from, to]);
  const { changes, end } = parseRaw(fields);
  let next = end;
  return changes.map((change) => {
    const [additions, deletions] = fields[next]!.split("\t");
    next += change.oldPath === undefined ? 1 : 3;
    return {
      ...change,
      binary: additions === "-",
      additions: Number(additions) || 0,
      deletions: Number(deletions) || 0,
    };
  });
}

export async function fileChanges(git: Git, range: CommitRange): Promise<FileChange[]> {
  return (await treeChanges(git, range)).map(withoutBlobs);
}

export function withoutBlobs({ path, oldPath, status, binary, additions, deletions }: FileChange): FileChange {
  return { path, oldPath, status, binary, additions, deletions };
}

function parseRaw(fields: string[]): { changes: TreeChange[]; end: number } {
  const changes: TreeChange[] = [];
  let end = 0;
  while (fields[end]?.startsWith(":")) {
    const [, mode, oldBlob, blob, letter] = fields[end++]!.split(" ");
    const status = STATUSES[letter![0]!] ?? "modified";
    const oldPath = status === "renamed" ? fields[end++] : undefined;
    changes.push({ path: fields[end++]!, oldPath, status, mode: mode!, blob: blob!, oldBlob: oldBlob! });
  }
  return { changes, end };
}

/** The size of each blob, in the order given. One that is not there has size 0. */
export async function blobSizes(git: Git, blobs: string[]): Promise<number[]> {
  if (blobs.length === 0) return [];
  const sizes = await git.lines(["cat-file", "--batch-check=%(objectsize)"], { input: `${blobs.join("\n")}\n` });
  return sizes.map((size) => (/^\d+$/.test(size) ? Number(size) : 0));
}

/** The unified diff of each of these files, by path. */
export async function filePatches(
  git: Git,
  { from, to }: CommitRange,
  files: FileChange[],
): Promise<Map<string, string>> {
  const patches = new Map<string, string>();
  for (let start = 0; start < files.length; start += PATHS_PER_CALL) {
    const paths = files.slice(start, start + PATHS_PER_CALL).flatMap(pathspecs);
    const output = await git.text([...DIFF, "-z", "--raw", "-p", from, to, "--", ...paths], { config: PLAIN_NAMES });
    const split = output.indexOf("\0\0");
    const { changes } = parseRaw(output.slice(0, split).split("\0"));
    let index = -1;
    let lastHeader: string | undefined;
    for (const section of `${output.slice(split + 2)}\n`.split(/(?<=\n)(?=diff --git )/)) {
      // A file that became a link has two sections under one header.
      const header = section.slice(0, section.indexOf("\n"));
      if (header !== lastHeader) index++;
      lastHeader = header;
      const path = changes[index]?.path;
      if (path !== undefined) patches.set(path, (patches.get(path) ?? "") + section);
    }
  }
  return patches;
}

export async function writePatch(git: Git, { from, to }: CommitRange, file: string, without: string[]): Promise<void> {
  const exclusions = without.map((path) => `:(exclude,literal)${path}`);
  await git.run([...DIFF, "-p", `--output=${file}`, from, to, "--", ...exclusions], { config: PLAIN_NAMES });
}

export async function readBlob(git: Git, commit: string, path: string): Promise<Buffer | undefined> {
  const { exitCode, stdout } = await git.run(["cat-file", "blob", `${commit}:${path}`], { answers: [128] });
  return exitCode === 0 ? stdout : undefined;
}

export function pathspecs(file: FileChange): string[] {
  return pathsOf(file).map(literal);
}
