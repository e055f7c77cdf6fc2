import { lstat } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ArcherError, type CommitRange } from "../protocol/index.ts";
import { ifExists } from "../system/files.ts";
import { treeChanges, type TreeChange } from "./diff.ts";
import { literal, type Git } from "./git.ts";

const LOCK_TRIES = 25;

/** Moves a branch, or a detached HEAD, unless someone else has moved it. `keepAs` also points at the new commit. */
export async function moveRef(
  git: Git,
  branch: string | undefined,
  { from, to }: CommitRange,
  keepAs?: string,
): Promise<void> {
  const updates = [
    `update ${branch ? `refs/heads/${branch}` : "HEAD"} ${to} ${from}`,
    ...(keepAs ? [`update ${keepAs} ${to}`] : []),
  ];
  await whileLocked(() => git.run(["update-ref", "-m", "archer", "--stdin"], { input: `${updates.join("\n")}\n` }));
}

/** Brings the user's index up to a commit for the files that it changed, and for no others. */
export async function syncIndex(git: Git, changes: readonly TreeChange[]): Promise<void> {
  const entries = changes.flatMap(({ path, oldPath, mode, blob }) => [
    ...(oldPath === undefined ? [] : [`0 ${"0".repeat(blob.length)}\t${oldPath}\0`]),
    `${mode} ${blob}\t${path}\0`,
  ]);
  if (entries.length === 0) return;
  await whileLocked(() =>
    git.run(["update-index", "--add", "--replace", "-z", "--index-info"], { input: entries.join("") }),
  );
}

/** Changes the files from one commit to another. Where that would overwrite uncommitted work, nothing changes. */
export async function moveFiles(git: Git, { from, to }: CommitRange, known?: readonly TreeChange[]): Promise<void> {
  const [changes] = await Promise.all([
    known ?? treeChanges(git, { from, to }),
    whileLocked(() => git.run(["update-index", "-q", "--refresh"], { answers: [1] })),
  ]);
  await refuseOverwritingIgnored(git, changes);
  try {
    await whileLocked(() => git.run(["read-tree", "-m", "-u", "--no-recurse-submodules", from, to]));
  } catch (error) {
    const file = /'(.+)' (?:not uptodate|would be (?:overwritten|removed)|would lose)/.exec(String(error))?.[1];
    throw file ? inTheWay(file) : error;
  }
}

/** git itself takes an ignored file to be expendable. */
async function refuseOverwritingIgnored(git: Git, changes: readonly TreeChange[]): Promise<void> {
  for (const { path, blob } of changes.filter(({ status }) => status === "added" || status === "renamed")) {
    const stats = await ifExists(lstat(join(git.directory, path)));
    if (!stats) continue;
    const [ignored] = await git.fields([
      "ls-files",
      "-z",
      "--others",
      "--ignored",
      "--exclude-standard",
      "--",
      literal(path),
    ]);
    if (ignored && !(stats.isFile() && (await git.text(["hash-object", "--", path])) === blob)) throw inTheWay(ignored);
  }
}

function inTheWay(file: string): ArcherError {
  return new ArcherError("dirty-tree", `Your uncommitted change to ${file} would be overwritten.`, {
    cure: "Commit it, stash it or move it aside first.",
    files: [file],
  });
}

/** An editor that runs git in the background holds a lock for a moment. */
async function whileLocked<T>(operation: () => Promise<T>): Promise<T> {
  for (let tries = 1; ; tries++) {
    try {
      return await operation();
    } catch (error) {
      const lock = /'([^']+\.lock)': File exists/.exec(String(error))?.[1];
      if (!lock) throw error;
      if (tries === LOCK_TRIES) {
        throw new ArcherError("git", `Another git command holds ${lock}.`, {
          cure: "Let it end, or delete that file if none is running, and go on.",
        });
      }
      await sleep(200);
    }
  }
}
