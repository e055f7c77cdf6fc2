import { endSquash, findCheckout, openCheckout, runRef, type Checkout } from "../../git/index.ts";
import { ArcherError, shellWord, type RunState } from "../../protocol/index.ts";
import { findRunId, lockCheckout, readJournal, Recorder, RunFiles } from "../../runs/index.ts";
import type { Env } from "../../system/home.ts";
import { isAlive } from "../../system/process-owner.ts";
import { workspaceOf, type RunRecord, type Workspace } from "../context.ts";
import { openRunWorktree } from "../parallel/run-worktree.ts";

/** A run from the history that this process alone may change, until it unlocks it. */
export interface StoredRun extends RunRecord {
  origin: Checkout;
  workspace: Workspace;
  unlock(): void;
}

/** `from` is the folder that the user is in, where that has to be the run's repository. */
export async function openStoredRun(env: Env, idOrPart: string, from?: string): Promise<StoredRun> {
  const files = new RunFiles(env, findRunId(env, idOrPart));
  const journal = await readJournal(files.file("events.jsonl"));
  const { id, repository } = journal.state;
  refuseLive(journal.state);
  if (from !== undefined) await refuseOtherRepository(env, journal.state, from);
  const origin = await openCheckout(repository.root, env);
  const workspace =
    repository.directory === repository.root
      ? workspaceOf(origin, repository.branch)
      : await openRunWorktree(origin, repository.directory, repository.branch);
  const unlock = lockCheckout(workspace.gitDir, id);
  try {
    await endSquash(origin.git, repository.branch, runRef(id, "squashing"));
    // Another process may have gone on with the run until a moment ago.
    const recorder = new Recorder(files, await readJournal(files.file("events.jsonl"), journal));
    return { files, recorder, origin, workspace, unlock };
  } catch (error) {
    unlock();
    throw error;
  }
}

export function refuseLive({ id, status, owner }: RunState): void {
  if (status !== "running" || !isAlive(owner)) return;
  throw new ArcherError("locked", `Run ${id} is still at work (process ${owner.pid}).`, {
    cure: "Wait for it, or stop it first.",
  });
}

async function refuseOtherRepository(env: Env, { id, repository }: RunState, from: string): Promise<void> {
  const here = (await findCheckout(from, env))?.root;
  if (here === repository.root || here === repository.directory) return;
  throw new ArcherError(
    "repository",
    `Run ${id} belongs to the repository ${repository.root}, on branch ${repository.branch}.`,
    {
      cure: `Go there, or add --dir ${shellWord(repository.root)}`,
    },
  );
}
