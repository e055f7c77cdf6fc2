import { randomUUID } from "node:crypto";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ArcherError, type CommitRange } from "../protocol/index.ts";
import type { TreeChange } from "./diff.ts";
import type { Git } from "./git.ts";

const OWN_IDENTITY = { "user.name": "Archer", "user.email": "archer@archer.invalid" };
const LOCK_TRIES = 25;

/** Gives `use` the environment of an index of its own, so that the user's staged changes stay as they are. */
export async function withOwnIndex<T>(
  git: Git,
  folder: string,
  commit: string,
  use: (env: { GIT_INDEX_FILE: string }) => Promise<T>,
): Promise<T> {
  const env = { GIT_INDEX_FILE: join(folder, `index-${randomUUID()}`) };
  try {
    await git.run(["read-tree", commit], { env });
    return await use(env);
  } finally {
    await rm(env.GIT_INDEX_FILE, { force: true });
  }
}

/** Takes these files as they are on disk into that index, and returns its tree. */
export async function stageFiles(git: Git, env: { GIT_INDEX_FILE: string }, paths: string[]): Promise<string> {
  const input = paths.map((path) => `${path}\0`).join("");
  if (input) await git.run(["update-index", "--add", "--remove", "--replace", "-z", "--stdin"], { env, input });
  return git.text(["write-tree"], { env });
}

/** Settings that supply Archer's name or address where the user has set none. */
export async function identityFallback(git: Git): Promise<string[]> {
  const set = await git.lines(["config", "--get-regexp", String.raw`^user\.(name|email)$`, "."], { answers: [1] });
  const isSet = (key: string): boolean =>
    set.some((line) => line.startsWith(key)) || (key === "user.email" && !!git.env.EMAIL);
  return Object.entries(OWN_IDENTITY).flatMap(([key, value]) => (isSet(key) ? [] : [`${key}=${value}`]));
}

/** An unsigned commit that is on no branch yet. */
export function createCommit(
  git: Git,
  commit: { tree: string; parent: string; message: string; identity: string[] },
): Promise<string> {
  const config = [...commit.identity, "i18n.commitEncoding=UTF-8"];
  return git.text(["commit-tree", "--no-gpg-sign", "-p", commit.parent, commit.tree], {
    input: commit.message,
    config,
  });
}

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
export async function moveFiles(git: Git, { from, to }: CommitRange): Promise<void> {
  await whileLocked(() => git.run(["update-index", "-q", "--refresh"], { answers: [1] }));
  try {
    await whileLocked(() => git.run(["read-tree", "-m", "-u", "--no-recurse-submodules", from, to]));
  } catch (error) {
    const file = /'(.+)' (?:not uptodate|would be (?:overwritten|removed)|would lose)/.exec(String(error))?.[1];
    if (!file) throw error;
    throw new ArcherError("dirty-tree", `Your uncommitted change to ${file} would be overwritten.`, {
      cure: "Commit or stash it first.",
      files: [file],
    });
  }
}

/** An editor that runs git in the background holds a lock for a moment. */
async function whileLocked<T>(operation: () => Promise<T>): Promise<T> {
  for (let tries = 1; ; tries++) {
    try {
      return await operation();
    } catch (error) {
      if (tries === LOCK_TRIES || !/\.lock': File exists/.test(String(error))) throw error;
      await sleep(200);
    }
  }
}

/** The files in which that index differs from a tree. */
export function stagedPaths(git: Git, env: { GIT_INDEX_FILE: string }, tree: string): Promise<string[]> {
  return git.fields(["diff-index", "--cached", "--name-only", "-z", tree], { env });
}
