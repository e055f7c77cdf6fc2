import { realpathSync } from "node:fs";
import { rm, rmdir } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { forgetWorktree, type Git } from "../../git/index.ts";
import { removeTree } from "../../system/file-trees.ts";
import { archerHome, type Env } from "../../system/home.ts";

/** The `.archer` folder must exist. Links are resolved, since git and OpenCode report real paths. */
export function worktreesFolder(env: Env): string {
  return join(realpathSync(archerHome(env)), "worktrees");
}

/** Named like the repository, for tools that take a project's name from its folder. */
export function runWorktreePath(env: Env, runId: string, root: string): string {
  return join(worktreesFolder(env), runId, basename(root));
}

export function stepWorktreePath(env: Env, runId: string, step: string): string {
  return join(worktreesFolder(env), `${runId}.steps`, step);
}

/** Lies beside the worktree once its dependencies are in place, and says which they were. */
export function provisionMarker(worktree: string): string {
  return join(dirname(worktree), `.${basename(worktree)}.provisioned`);
}

export async function removeWorktree(git: Git, path: string): Promise<void> {
  await rm(provisionMarker(path), { force: true });
  await removeTree(path);
  await forgetWorktree(git, path);
  // Fails while another worktree of the run is in it.
  await rmdir(dirname(path)).catch(() => {});
}
