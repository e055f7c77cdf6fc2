import { randomUUID } from "node:crypto";
import { cp, rm } from "node:fs/promises";
import { join } from "node:path";
import { ifExists } from "../system/files.ts";
import type { Env } from "../system/home.ts";
import type { Git } from "./git.ts";
import type { DirtyFile } from "./status.ts";

/** An index of Archer's own, as the environment that selects it. The user's staged changes stay as they are. */
export interface OwnIndex extends Env {
  GIT_INDEX_FILE: string;
}

/** For hooks it starts as a copy of the `original`, which knows the files' times and a sparse checkout's extent. */
export async function withOwnIndex<T>(
  git: Git,
  { folder, tree, original }: { folder: string; tree: string; original?: string },
  use: (env: OwnIndex) => Promise<T>,
): Promise<T> {
  const env = { GIT_INDEX_FILE: join(folder, `index-${randomUUID()}`) };
  try {
    // The copy keeps its time, by which git tells a file that changed right after the index was written.
    if (original) await ifExists(cp(original, env.GIT_INDEX_FILE, { preserveTimestamps: true }));
    await git.run(["read-tree", ...(original ? ["--reset"] : []), tree], { env });
    return await use(env);
  } finally {
    await rm(env.GIT_INDEX_FILE, { force: true });
  }
}

/** A commit's tree with these files as they are on disk. The commit is read while `files` is still pending. */
export function treeWith(
  git: Git,
  folder: string,
  commit: string,
  files: Promise<DirtyFile[]> | DirtyFile[],
): Promise<string> {
  // Its failure is met below, and must not count as unhandled until then.
  Promise.resolve(files).catch(() => {});
  return withOwnIndex(git, { folder, tree: commit }, async (env) => {
    const update = async (flags: string[], isDeleted: boolean): Promise<void> => {
      const input = (await files).flatMap((file) => (file.isDeleted === isDeleted ? `${file.path}\0` : [])).join("");
      if (input) await git.run(["update-index", ...flags, "-z", "--stdin"], { env, input });
    };
    // By force, as the name may still lead somewhere: through a new link, or on a disk that ignores case.
    await update(["--force-remove"], true);
    await update(["--add", "--remove", "--replace"], false);
    return git.text(["write-tree"], { env });
  });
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

/** The files in which that index differs from a tree. */
export function stagedPaths(git: Git, env: OwnIndex, tree: string): Promise<string[]> {
  return git.fields(["diff-index", "--cached", "--name-only", "-z", tree], { env });
}
