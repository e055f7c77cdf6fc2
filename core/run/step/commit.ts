import {
  createCommit,
  keepCommit,
  moveRef,
  positionOn,
  runRef,
  syncIndex,
  treeChanges,
  withoutBlobs,
} from "../../git/index.ts";
import { oneLine, type StepCommit } from "../../protocol/index.ts";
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
  const subject = `archer(${step}): ${oneLine(headline, 72)}`;
  const [id, changes, position] = await Promise.all([
    createCommit(git, { tree: work.tree, parent, identity, message: commitMessage(recorder.state.id, step, subject) }),
    treeChanges(git, { from: parent, to: work.tree }),
    positionOn(workspace, workspace.branch),
  ]);
  if (position.commit !== parent) return false;
  const commit = { id, parent, subject, files: changes.map(withoutBlobs) };
  if (!workspace.branch) {
    await keepCommit(git, recorder.state.id, "parallel", id);
    recorder.emit({ type: "step.parked", step, commit });
    return true;
  }
  await advanceBranch(run, step, commit);
  await syncIndex(git, changes);
  recorder.emit({ type: "step.finished", step, commit, ...ending });
  return true;
}

/** The journal hears of the commit first, so that a resume finds it whenever the kill came. */
export async function advanceBranch(
  { recorder, workspace }: RunContext,
  step: string,
  commit: StepCommit,
): Promise<void> {
  recorder.emit({ type: "step.committing", step, commit });
  recorder.broken.throwIfAborted();
  await moveRef(
    workspace.git,
    workspace.branch,
    { from: commit.parent, to: commit.id },
    runRef(recorder.state.id, "head"),
  );
}
