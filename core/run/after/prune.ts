import { rm } from "node:fs/promises";
import { deleteRunRefs, dirtyFiles, findCheckout } from "../../git/index.ts";
import { problemOf, type RunSummary } from "../../protocol/index.ts";
import { listRuns, lockCheckout, runFolder } from "../../runs/index.ts";
import type { Env } from "../../system/home.ts";
import { removeWorktree } from "../parallel/worktree-paths.ts";

interface Pruned {
  deleted: string[];
  kept: { id: string; reason: string }[];
}

/** Deletes the completed runs that have not changed for that long. Live and resumable runs and all branches stay. */
export async function pruneRuns(env: Env, olderThanMs: number): Promise<Pruned> {
  const pruned: Pruned = { deleted: [], kept: [] };
  for (const run of listRuns(env).runs.filter(({ updatedAt }) => Date.now() - updatedAt >= olderThanMs)) {
    const obstacle =
      run.status === "running" ? "it is running" : run.status !== "completed" ? "it can be resumed" : undefined;
    const reason = obstacle ?? (await deleteRun(env, run).catch((error: unknown) => problemOf(error).message));
    if (reason) pruned.kept.push({ id: run.id, reason });
    else pruned.deleted.push(run.id);
  }
  return pruned;
}

/** With its refs and its worktree. Resolves to the reason where it has to stay. */
export async function deleteRun(
  env: Env,
  { id, repository }: Pick<RunSummary, "id" | "repository">,
): Promise<string | undefined> {
  const { root, directory } = repository;
  const worktree = directory === root ? undefined : await findCheckout(directory, env);
  // Another run may have been started in it.
  const unlock = worktree && lockCheckout(worktree.gitDir, id);
  try {
    if (worktree && (await dirtyFiles(worktree.git)).length > 0)
      return `its worktree ${directory} has uncommitted work`;
    const origin = await findCheckout(root, env);
    if (origin && directory !== root) await removeWorktree(origin.git, directory);
    if (origin) await deleteRunRefs(origin.git, id);
  } finally {
    unlock?.();
  }
  await rm(runFolder(env, id), { recursive: true, force: true });
  return undefined;
}
