import { existsSync } from "node:fs";
import {
  fileChanges,
  Git,
  hunksOf,
  positionOn,
  openCheckout,
  readBlob,
  revertInWorkingTree,
  type Hunk,
} from "../../git/index.ts";
import { ArcherError, type CommitRange, type FileChange, type RunState } from "../../protocol/index.ts";
import { RunFiles } from "../../runs/index.ts";
import type { Env } from "../../system/home.ts";
import { budgetedDiff } from "../budgeted-diff.ts";

const VIEW_BUDGET = 2_000_000;

export async function changedFiles(env: Env, state: RunState, range: CommitRange): Promise<FileChange[]> {
  return fileChanges(gitOf(env, state), range);
}

/** Unified, without colour, and bounded. */
export async function readDiff(env: Env, state: RunState, range: CommitRange): Promise<string> {
  const fullDiff = new RunFiles(env, state.id).diff(`${range.from.slice(0, 7)}-${range.to.slice(0, 7)}`, "full");
  return budgetedDiff(gitOf(env, state), range, { budget: VIEW_BUDGET, fullDiff });
}

export async function readFileAt(
  env: Env,
  state: RunState,
  commit: string,
  path: string,
): Promise<Uint8Array | undefined> {
  return readBlob(gitOf(env, state), commit, path);
}

export async function readHunks(env: Env, state: RunState, range: CommitRange, file: FileChange): Promise<Hunk[]> {
  return hunksOf(gitOf(env, state), range, file);
}

/** Takes a change to one file out of the working tree, uncommitted. With `line`, only the hunk there. */
export async function revertChange(
  env: Env,
  { repository }: RunState,
  range: CommitRange,
  file: FileChange,
  line?: number,
): Promise<void> {
  const checkout = await openCheckout(repository.directory, env);
  await positionOn(checkout, repository.branch);
  await revertInWorkingTree(checkout.git, range, file, line);
}

function gitOf(env: Env, { id, repository: { root } }: RunState): Git {
  if (!existsSync(root)) throw new ArcherError("repository", `The repository of run ${id} is no longer at ${root}.`);
  return new Git(root, env);
}
