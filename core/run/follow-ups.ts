import { changesRequest, FIX_REQUEST, RECHECK_REQUEST } from "../prompts/index.ts";
import { findStep, isBlocking, isSettled, type ChangeRequest, type RunState } from "../protocol/index.ts";
import type { Recorder } from "../runs/index.ts";
import { groupOf, isAgentStep, type AgentStep } from "./context.ts";

/** A step of the implementer's for the user's notes: at the end of the run, or before a gate. */
export function addChangesStep(recorder: Recorder, request: ChangeRequest, before?: string): void {
  let name = "changes";
  for (let count = 2; findStep(recorder.state, name); count++) name = `changes-${count}`;
  recorder.emit({
    type: "step.added",
    plan: { ...recorder.state.plan.fixer, name },
    followUp: changesRequest(request),
    before,
  });
}

/** Decided from the state alone, so that a kill right after the review loses no round. */
export function requestFixIfDue(recorder: Recorder): void {
  const reviewer = reviewerWithRoundDue(recorder.state);
  if (!reviewer) return;
  const plan = { ...recorder.state.plan.fixer, name: `${reviewer.name}-fix` };
  recorder.emit({ type: "fix.requested", step: reviewer.name, plan, request: FIX_REQUEST, recheck: RECHECK_REQUEST });
}

export function reviewerWithRoundDue(state: RunState): AgentStep | undefined {
  const { steps, proof } = state;
  if (!proof.findings.some(isBlocking) && proof.criteria.every(({ status }) => status !== "unmet")) return undefined;
  const begun = steps.filter((step) => step.startedAt !== undefined && !step.fixes && step.status !== "skipped");
  const last = begun.at(-1);
  // What a drop reopens after the end is for the user to decide on.
  if (!last || (last.endedAt ?? Infinity) <= (state.completedAt ?? 0)) return undefined;
  const stage = groupOf(last) === undefined ? [last] : steps.filter((step) => groupOf(step) === groupOf(last));
  if (!stage.every((step) => isSettled(step) && !step.parkedCommit)) return undefined;
  return stage
    .filter(isAgentStep)
    .find(
      ({ name, status, fixRound, plan }) =>
        status === "done" && fixRound < plan.fixRounds && findStep(state, `${name}-fix`)?.status !== "dropped",
    );
}
