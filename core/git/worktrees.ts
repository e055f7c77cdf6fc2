import { existsSync } from "node:fs";
import { devNull } from "node:os";
import { join } from "node:path";
import { oneAtATime } from "../system/one-at-a-time.ts";
import type { Git } from "./git.ts";

/** The user's `post-checkout` hook is for the checkouts that they make. */
const NO_HOOKS = [`core.hooksPath=${devNull}`];

/** git stumbles over a worktree that another git is just adding or removing. */
const inTurn = oneAtATime();

/** On `branch`, which is made at `commit` where that is given, or else detached. */
export async function addWorktree(
  git: Git,
  path: string,
  { branch, commit }: { branch?: string; commit?: string },
): Promise<void> {
  const target =
    branch && commit ? ["-b", branch, path, commit] : branch ? [path, branch] : ["--detach", path, commit!];
  await inTurn(() => git.run(["worktree", "add", "--quiet", "--no-checkout", ...target], { config: NO_HOOKS }));
  await git.at(path).run(["reset", "--quiet", "--hard", "--no-recurse-submodules"], { config: NO_HOOKS });
}

/** For a worktree whose folder is gone. */
export async function forgetWorktree(git: Git, path: string): Promise<void> {
  // Twice, for one that a kill left locked in mid-creation. 128: git does not know it.
  await inTurn(() => git.run(["worktree", "remove", "--force", "--force", path], { answers: [128] }));
}

/** For Archer's own worktrees only: it overwrites their files. */
export async function resetWorktree(git: Git, commit: string): Promise<void> {
  await git.run(["checkout", "--quiet", "--force", "--detach", "--no-recurse-submodules", commit], {
    config: NO_HOOKS,
  });
}

/** Ignored folders, without what lies below them. */
export async function ignoredFolders(git: Git): Promise<string[]> {
  const entries = await git.fields(["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"]);
  return entries.filter((entry) => entry.endsWith("/")).map((entry) => entry.slice(0, -1));
}

/** Untracked files that match a glob or lie in a folder that does, ignored ones included. */
export async function untrackedMatching(git: Git, globs: readonly string[]): Promise<string[]> {
  if (globs.length === 0) return [];
  const specs = globs.flatMap((glob) => [`:(glob)${glob}`, `:(glob)${glob.replace(/\/$/, "")}/**`]);
  return git.fields(["ls-files", "-z", "--others", "--", ...specs]);
}

export async function submodulePaths(git: Git): Promise<string[]> {
  if (!existsSync(join(git.directory, ".gitmodules"))) return [];
  const entries = await git.fields(["config", "-z", "--file", ".gitmodules", "--get-regexp", String.raw`\.path$`], {
    answers: [1],
  });
  return entries.map((entry) => entry.slice(entry.indexOf("\n") + 1));
}
