import { moveFiles, positionOn, replay, resetWorktree, treeChanges, withoutBlobs } from "../../git/index.ts";
import { checkObjection, redoRequest } from "../../prompts/index.ts";
import { listSome, type StepCommit } from "../../protocol/index.ts";
import { writePatchForAgent } from "../budgeted-diff.ts";
import { brokenBy, catchUpChecks, outputsOf, runOneCheck } from "../checks.ts";
import { stepOf, type AgentStep, type RunContext } from "../context.ts";
import { advanceBranch, commitMessage } from "../step/commit.ts";
import { asStep, runStep } from "../step/step.ts";
import type { StepWorktrees } from "./step-worktrees.ts";

/** Runs steps at once and merges their commits in the order listed. When one fails, the others still finish. */
export async function runGroup(run: RunContext, worktrees: StepWorktrees, members: AgentStep[]): Promise<void> {
  const work = (name: string): Promise<void> =>
    asStep(run, name, async () => {
      const step = stepOf(run, name) as AgentStep;
      await runStep(run, name, step.plan.readOnly ? run.workspace : await worktrees.open(step));
    });
  const working = members.map(({ name, parkedCommit }) => (parkedCommit ? Promise.resolve() : work(name)));
  const allEnded = Promise.allSettled(working);
  try {
    for (const [index, { name }] of members.entries()) {
      await working[index];
      while (!(await merge(run, worktrees, name))) await work(name);
    }
  } finally {
    await allEnded;
  }
  await checkMerged(run, worktrees, members);
}

/** Resolves to false after a conflict, which reopens the step. */
async function merge(run: RunContext, worktrees: StepWorktrees, step: string): Promise<boolean> {
  const { recorder, workspace, identity } = run;
  const parked = stepOf(run, step).parkedCommit;
  if (!parked) return true;
  await workspace.checked;
  run.signal.throwIfAborted();
  const { commit: head } = await positionOn(workspace, workspace.branch);
  const message = commitMessage(recorder.state.id, step, parked.subject);
  const replayed = await replay(workspace.git, { ...parked, message }, head, identity);
  if ("conflicts" in replayed) {
    await reopenAfterConflict(run, worktrees, step, parked, replayed.conflicts);
    return false;
  }
  const range = { from: head, to: replayed.id };
  const changes = await treeChanges(workspace.git, range);
  const files = changes.map(withoutBlobs);
  const commit = files.length > 0 ? { id: replayed.id, parent: head, subject: parked.subject, files } : undefined;
  if (commit) {
    await moveFiles(workspace.git, range, changes);
    await advanceBranch(run, commit);
  }
  worktrees.release(step, parked.id);
  recorder.emit({ type: "step.finished", step, commit });
  return true;
}

async function reopenAfterConflict(
  run: RunContext,
  worktrees: StepWorktrees,
  step: string,
  parked: StepCommit,
  conflicts: string[],
): Promise<void> {
  const patchFile = run.files.diff(step, "conflict");
  await writePatchForAgent(run.workspace.git, { from: parked.parent, to: parked.id }, parked.files, patchFile);
  worktrees.release(step, parked.id);
  run.recorder.emit({
    type: "notice",
    step,
    tone: "warning",
    text: `conflicts in ${listSome(conflicts)}, so it redoes its part on the merged tree`,
  });
  run.recorder.emit({ type: "step.reopened", step, followUp: redoRequest(conflicts, patchFile) });
}

/** Where the merged tree is red, the step whose commit first made it so gets one more go. */
async function checkMerged(run: RunContext, worktrees: StepWorktrees, members: AgentStep[]): Promise<void> {
  const writers = members
    .map(({ name }) => stepOf(run, name) as AgentStep)
    .filter((step, index) => step.commits.length > members[index]!.commits.length);
  await run.workspace.checked;
  await catchUpChecks(run, async (commands) => {
    for (const step of writers.slice(0, -1)) {
      const workspace = await worktrees.open(step);
      await resetWorktree(workspace.git, step.commits.at(-1)!.id);
      run.recorder.emit({
        type: "notice",
        step: step.name,
        tone: "muted",
        text: `checking its commit: ${listSome(commands)}`,
      });
      for (const command of commands) {
        if (!(await runOneCheck(run, workspace, command, `${step.name}.merged-check.log`)).passed) return step.name;
      }
    }
    return writers.at(-1)?.name;
  });
  for (const { name, plan, followUp } of members) {
    const broken = brokenBy(run.recorder.state, name);
    if (broken.length === 0 || followUp !== undefined || plan.maxAttempts < 2) continue;
    const { text } = checkObjection(await outputsOf(run, broken), { merged: true });
    run.recorder.emit({ type: "step.reopened", step: name, followUp: text });
  }
}
