import { rm } from "node:fs/promises";
import { positionOn } from "../../git/index.ts";
import { changesRequest, reviewNotes } from "../../prompts/index.ts";
import type { ChangeRequest, GateAnswer, StepState } from "../../protocol/index.ts";
import { isAgentStep, stepOf, stepsBefore, type RunContext } from "../context.ts";
import { addChangesStep } from "../follow-ups.ts";
import { beginWatch, endWatch } from "../step/authorship.ts";
import { commitWork } from "../step/commit.ts";
import { hookRefusal } from "../step/pre-commit.ts";
import { recordAnswer } from "../step/report.ts";
import { stageWork } from "../step/staging.ts";
import type { App } from "./app.ts";

/** Waits for the user's review, and commits what they changed meanwhile. After notes the gate comes again. */
export async function runGate(run: RunContext, name: string, app: App): Promise<void> {
  const { workspace } = run;
  const reviewed = stepsBefore(run.recorder.state, stepOf(run, name)).findLast(
    (step) => isAgentStep(step) && step.status === "done",
  );
  await workspace.checked;
  // The watch outlives an abort, so that edits made before the resume are the gate's too.
  await beginWatch(run, name, workspace);
  const answer = await askForReview(run, name, reviewed, app);
  // Quitting OpenCode's interface does not stop a turn that the user began there.
  await run.opencode.endTakeOver(run.recorder.state.repository.directory);
  if (answer?.choice === "abort") run.halt();
  run.signal.throwIfAborted();

  await endWatch(run, name, workspace);
  const notes = answer?.choice === "changes" ? answer : undefined;
  const summary = notes ? "changes requested" : "approved";
  await recordAnswer(
    run,
    name,
    notes ? `# Changes requested\n\n${reviewNotes(notes)}` : "# Approved",
    "the next review",
  );
  if (notes) passOn(run, name, reviewed, notes);
  await commitHandEdits(run, name, { summary, reopen: notes !== undefined });
}

export async function commitHandEdits(
  run: RunContext,
  name: string,
  ending: { summary: string; reopen: boolean },
): Promise<void> {
  for (;;) {
    const work = await stageWork(run, name, run.workspace);
    if (work.hookOutput) throw hookRefusal(work.hookOutput);
    if (await commitWork(run, name, run.workspace, work, { ...ending, headline: "changes made in review" })) return;
  }
}

export async function skipGate(run: RunContext, step: string, reason: string): Promise<void> {
  await rm(run.files.snapshot(step), { force: true });
  run.recorder.emit({ type: "step.skipped", step, reason });
}

async function askForReview(
  run: RunContext,
  step: string,
  reviewed: StepState | undefined,
  app: App,
): Promise<GateAnswer | undefined> {
  const { commit } = await positionOn(run.workspace, run.workspace.branch);
  const range = { from: run.recorder.state.repository.base, to: commit };
  return app.during(() => run.questions.ask("gate", { step, reviewedStep: reviewed?.name, range }, run.signal));
}

function passOn(run: RunContext, gate: string, reviewed: StepState | undefined, notes: ChangeRequest): void {
  if (reviewed && isAgentStep(reviewed) && !reviewed.plan.readOnly) {
    run.recorder.emit({ type: "step.reopened", step: reviewed.name, followUp: changesRequest(notes) });
  } else addChangesStep(run.recorder, notes, gate);
}
