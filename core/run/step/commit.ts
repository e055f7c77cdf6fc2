import {
  createCommit,
  keepCommit,
  moveRef,
  positionOn,
  runRef,
  syncIndex,
  treeChanges,
  withoutBlobs,
  type DirtyFile,
  type TreeChange,
} from "../../git/index.ts";
import { oneLine, type StepCommit } from "../../protocol/index.ts";
import { holdsSecret } from "../../secrets/index.ts";
import type { RunContext, Workspace } from "../context.ts";
import type { StagedWork } from "./staging.ts";

interface Ending {
  headline: string;
  summary?: string;
  reopen?: boolean;
}

export function commitMessage(runId: string, step: string, subject: string): string {
  return `${subject}\n\nArcher-Run: ${runId}\nArcher-Step: ${step}\n`;
}

/** Commits the staged work and records the step's end. Resolves to false where the user has committed meanwhile. */
export async function commitWork(
  run: RunContext,
  step: string,
  workspace: Workspace,
  work: StagedWork,
  { headline, ...ending }: Ending,
): Promise<boolean> {
  const { recorder, identity } = run;
  const { git } = workspace;
  const parent = work.position.commit;
  if (work.tree === work.position.tree) {
    recorder.emit({ type: "step.finished", step, ...ending });
    return true;
  }
  const subject = `archer(${step}): ${(await holdsSecret(headline)) ? "see the step's report" : oneLine(headline, 72)}`;
  const made = Promise.all([
    createCommit(git, { tree: work.tree, parent, identity, message: commitMessage(recorder.state.id, step, subject) }),
    treeChanges(git, { from: parent, to: work.tree }),
    positionOn(workspace, workspace.branch),
  ]);
  if (workspace.branch && recorder.state.steps.at(-1)!.name !== step) void run.changeSoFar.readAhead(git, work.tree);
  const [id, changes, position] = await made;
  if (position.commit !== parent) return false;
  const commit = { id, parent, subject, files: changes.map(withoutBlobs) };
  if (!workspace.branch) {
    await keepCommit(git, recorder.state.id, "parallel", id);
    recorder.emit({ type: "step.parked", step, commit });
    return true;
  }
  await keepStagedVersions(run, step, work.own, changes);
  // The index goes first. Were it left behind the branch, the user's next commit would undo this one.
  await syncIndex(git, changes);
  try {
    await advanceBranch(run, commit);
  } catch (error) {
    await syncIndex(git, await treeChanges(git, { from: id, to: parent }));
    throw error;
  }
  recorder.emit({ type: "step.finished", step, commit, ...ending });
  return true;
}

/** After a kill before the step's record, a resume knows the commit by its trailers. */
export async function advanceBranch({ recorder, workspace }: RunContext, { id, parent }: StepCommit): Promise<void> {
  recorder.broken.throwIfAborted();
  await moveRef(workspace.git, workspace.branch, { from: parent, to: id }, runRef(recorder.state.id, "head"));
}

/** The index has to follow the commit, so a third version that the user had staged needs another home. */
async function keepStagedVersions(
  { recorder, workspace }: RunContext,
  step: string,
  own: DirtyFile[],
  changes: TreeChange[],
): Promise<void> {
  const committed = new Map(changes.map(({ path, blob }) => [path, blob]));
  for (const { path, stagedBlob } of own) {
    if (!stagedBlob || !committed.has(path) || committed.get(path) === stagedBlob) continue;
    const ref = await keepCommit(workspace.git, recorder.state.id, "staged", stagedBlob);
    recorder.emit({
      type: "notice",
      step,
      tone: "warning",
      text: `The version of ${path} that was staged is kept: git show ${ref}`,
    });
  }
}
