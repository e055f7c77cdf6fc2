import { UNCOMMITTED_LABELS, type Outcome } from "./labels.ts";
import type { Plan } from "./plan.ts";
import type { CommitRange } from "./questions.ts";
import { FORMAT_VERSION, type Clock, type RunState, type StepState } from "./state.ts";
import { outcomeOf } from "./verdict.ts";

export type StepSummary = Pick<
  StepState,
  "name" | "status" | "session" | "startedAt" | "endedAt" | "clock" | "usage" | "model" | "summary"
> & { commits: string[] };

/** What `metadata.json` holds: enough to list a run without reading its journal. */
export interface RunSummary extends Pick<
  RunState,
  "id" | "title" | "status" | "startedAt" | "updatedAt" | "clock" | "owner" | "repository" | "usage"
> {
  version: number;
  outcome: Outcome;
  plan: Plan;
  steps: StepSummary[];
}

export function summarize(state: RunState): RunSummary {
  const { id, title, status, startedAt, updatedAt, clock, owner, repository, usage, plan } = state;
  const run = { id, title, status, startedAt, updatedAt, clock, owner, repository, usage };
  return { version: FORMAT_VERSION, ...run, outcome: outcomeOf(state), plan, steps: state.steps.map(summarizeStep) };
}

function summarizeStep(step: StepState): StepSummary {
  const { name, status, session, startedAt, endedAt, clock, usage, model, summary } = step;
  const commits = step.commits.map(({ id }) => id);
  return { name, status, session, startedAt, endedAt, clock, usage, model, summary, commits };
}

export function elapsed({ elapsedMs, since }: Clock, now: number): number {
  return elapsedMs + (since === undefined ? 0 : Math.max(0, now - since));
}

export function isSettled({ status }: Pick<StepState, "status">): boolean {
  return status === "done" || status === "skipped" || status === "dropped";
}

export function isResumable({ status }: Pick<RunState, "status">): boolean {
  return status === "failed" || status === "interrupted";
}

export function findStep(state: RunState, name: string): StepState | undefined {
  return state.steps.find((step) => step.name === name);
}

/** From before a step's first commit to its last one. */
export function stepRange({ commits }: StepState): CommitRange | undefined {
  const [first, last] = [commits[0], commits.at(-1)];
  return first && last ? { from: first.parent, to: last.id } : undefined;
}

/** The whole change so far, as the agents and the gates see it. */
export function changeRange(state: RunState): CommitRange {
  return { from: state.repository.base, to: state.head };
}

/** The files that stay uncommitted, for each reason that has any. */
export function uncommittedGroups({ uncommitted }: RunState): { label: string; files: string[] }[] {
  return Object.entries(UNCOMMITTED_LABELS)
    .map(([reason, label]) => ({
      label,
      files: Object.keys(uncommitted).filter((file) => uncommitted[file] === reason),
    }))
    .filter(({ files }) => files.length > 0);
}

/** Whether `--no-keep-run-dir` deletes the run's folder, which it does only after a success. */
export function losesFolder(state: RunState): boolean {
  return ["done", "unverified"].includes(outcomeOf(state)) && !state.plan.settings.keepRunDir;
}
