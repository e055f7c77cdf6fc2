import { join } from "node:path";
import {
  dirtyFiles,
  findPreCommitHook,
  positionOn,
  stampOf,
  treeWith,
  type DirtyFile,
  type Position,
} from "../../git/index.ts";
import type { Output } from "../../prompts/index.ts";
import { stepOf, type RunContext, type Workspace } from "../context.ts";
import { refuseSecrets } from "../secrets.ts";
import { noteLeftOut } from "../uncommitted.ts";
import { runPreCommit } from "./pre-commit.ts";

/** A hook that reformats and then objects gets this many runs on what it made. */
const HOOK_RUNS = 3;

/** A step's work as a git tree, scanned for secrets and not yet on the branch. */
export interface StagedWork {
  position: Position;
  tree: string;
  own: DirtyFile[];
  /** What else differs from HEAD. */
  others: DirtyFile[];
  /** What the pre-commit hook said, if it objects. */
  hookOutput?: Output;
}

export async function stageWork(run: RunContext, step: string, workspace: Workspace): Promise<StagedWork> {
  const hook = run.recorder.state.plan.settings.verify ? findPreCommitHook(run.origin) : undefined;
  let work = await stage(run, step, workspace);
  for (let runs = 1; hook && work.tree !== work.position.tree; runs++) {
    const before = work.tree;
    const hookOutput = await runPreCommit(run, step, workspace, { hook, tree: before });
    work = await stage(run, step, workspace);
    if (!hookOutput) break;
    if (work.tree === before || runs === HOOK_RUNS) return { ...work, hookOutput };
  }
  return work;
}

/** Whether one of the step's files has changed since it was staged, as when a check fixes what it finds. */
export function isOutdated({ own }: StagedWork, { root }: Workspace): boolean {
  return own.some(({ path, isDeleted, stamp }) => !isDeleted && stampOf(join(root, path)) !== stamp);
}

async function stage(run: RunContext, step: string, workspace: Workspace): Promise<StagedWork> {
  const { git } = workspace;
  run.recorder.emit({ type: "step.activity", step, activity: { kind: "committing" } });
  const written = new Set(stepOf(run, step).written);
  const isOwn = ({ path, isRepository }: DirtyFile): boolean => written.has(path) && !isRepository;
  // HEAD is read first, so that a commit of the user's from here on is noticed before ours is made.
  const position = await positionOn(workspace, workspace.branch);
  const listing = dirtyFiles(git);
  const scanned = listing.then(async (dirty) => {
    await refuseSecrets(git, dirty.filter(isOwn), run.recorder.state.plan.settings.acceptSecrets);
    return dirty.filter(isOwn);
  });
  const tree = written.size === 0 ? position.tree : await treeWith(git, run.files.scratch, position.commit, scanned);
  const own = await scanned;
  const dirty = await listing;
  await noteLeftOut(run, step, workspace, dirty, written);
  return { position, tree, own, others: dirty.filter((file) => !isOwn(file)) };
}
