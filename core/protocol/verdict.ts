import { listSome, oneLine } from "./format.ts";
import { checkLabel, findingLabel, type Outcome, type VerdictKind } from "./labels.ts";
import { IMPLEMENTER } from "./plan.ts";
import { isBlocking, type Check, type Review } from "./proof.ts";
import type { RunState } from "./state.ts";

export interface Verdict {
  kind: VerdictKind;
  /** What is known to be wrong. */
  problems: string[];
  /** What could not be confirmed. */
  doubts: string[];
}

/** Only a run whose steps have all ended has one. */
export function verdictOf(state: RunState): Verdict | undefined {
  if (state.status !== "completed") return undefined;
  const problems = problemsOf(state);
  const doubts = doubtsOf(state);
  const kind = problems.length > 0 ? "needs-attention" : doubts.length > 0 ? "unverified" : "done";
  return { kind, problems, doubts };
}

export function outcomeOf(state: RunState): Outcome {
  return state.status === "completed" ? verdictOf(state)!.kind : state.status;
}

function problemsOf(state: RunState): string[] {
  const { checks, findings, criteria } = state.proof;
  return [
    ...checks.filter(({ status, brokenBy }) => status === "red" && brokenBy).map(checkReason),
    ...findings.filter(isBlocking).map((finding) => `Open finding ${findingLabel(finding)}`),
    ...criteria.filter(({ status }) => status === "unmet").map(({ id, text }) => `${id} is not met: ${oneLine(text)}`),
    ...state.steps
      .filter(({ name, status }) => status === "done" && blockOf(state, name) === "malformed")
      .map(({ name }) => `The findings of ${name} could not be read; see its report`),
  ];
}

function doubtsOf(state: RunState): string[] {
  const { checks, criteria } = state.proof;
  const silent = state.steps
    .filter(({ plan, status }) => status === "done" && plan.kind === "agent" && plan.agent !== IMPLEMENTER)
    .map(({ name }) => name)
    .filter((name) => blockOf(state, name) === "missing");
  const unfinished = state.steps.filter((step) => step.status === "done" && step.unfinished).map(({ name }) => name);
  const unverified = criteria.filter(({ status }) => status === "unverified").map(({ id }) => id);
  const ignored = Object.keys(state.uncommitted).filter((file) => state.uncommitted[file] === "ignored");
  const hasBuilt = state.steps.some(
    ({ plan, status }) => status === "done" && plan.kind === "agent" && plan.agent === IMPLEMENTER && !plan.readOnly,
  );
  return [
    ...(hasBuilt && state.steps.every(({ commits }) => commits.length === 0) ? ["The run changed nothing"] : []),
    ...(ignored.length > 0
      ? [`The commits lack files that an agent wrote and git ignores: ${listSome(ignored, 5)}`]
      : []),
    ...(unfinished.length > 0 ? [`The work of ${listSome(unfinished)} was committed unfinished`] : []),
    ...(checks.length === 0 ? ["No checks were run"] : []),
    ...(state.deniedChecks ?? []).map((command) => `\`${command}\` was not run, since it holds a denied command`),
    ...checks.filter(({ status, brokenBy }) => status !== "green" && !(status === "red" && brokenBy)).map(checkReason),
    ...(silent.length > 0 ? [`No findings block from ${listSome(silent)}`] : []),
    ...(unverified.length > 0 ? [`No evidence for ${listSome(unverified)}`] : []),
  ];
}

/** A follow-up without a block leaves the step's earlier block standing. */
function blockOf({ proof }: RunState, step: string): Review["block"] {
  return proof.reviews.findLast((review) => review.step === step && review.block !== "missing")?.block ?? "missing";
}

function checkReason(check: Check): string {
  const edits =
    check.userEdits.length > 0 ? ` (your uncommitted edits were in the tree: ${listSome(check.userEdits, 5)})` : "";
  return `\`${check.command}\` ${checkLabel(check)}${edits}`;
}
