import type { StepEvent } from "./events.ts";
import type { StepPlan } from "./plan.ts";
import type { Clock, StepState, StepStatus } from "./state.ts";
import { addUsage, NO_USAGE } from "./usage.ts";

export function newStep(plan: StepPlan): StepState {
  return {
    name: plan.name,
    plan,
    status: "pending",
    clock: { elapsedMs: 0 },
    attempt: 0,
    usage: NO_USAGE,
    todos: [],
    written: [],
    commits: [],
    fixRound: 0,
    hasReport: false,
  };
}

export function stopClock({ elapsedMs, since }: Clock, at: number): Clock {
  return { elapsedMs: elapsedMs + (since === undefined ? 0 : Math.max(0, at - since)) };
}

export function stopStep(step: StepState, status: StepStatus, at: number): StepState {
  return { ...step, status, endedAt: at, clock: stopClock(step.clock, at), activity: undefined };
}

export function reduceStep(step: StepState, event: StepEvent, at: number): StepState {
  switch (event.type) {
    case "step.started": {
      const clock = { ...stopClock(step.clock, at), since: at };
      return {
        ...step,
        status: "running",
        startedAt: step.startedAt ?? at,
        endedAt: undefined,
        clock,
        problem: undefined,
      };
    }
    case "step.attempt":
      return { ...step, attempt: event.attempt, model: event.model };
    case "step.session":
      return { ...step, session: event.session };
    case "step.activity":
      return step.status === "running" ? { ...step, activity: { ...event.activity, since: at } } : step;
    case "step.todos":
      return { ...step, todos: event.todos };
    case "step.usage":
      return { ...step, usage: addUsage(step.usage, event.usage) };
    case "step.wrote":
      return { ...step, written: [...new Set([...step.written, ...event.files])] };
    case "step.reported":
      return { ...step, hasReport: true, summary: event.summary };
    case "step.committing":
      return { ...step, pendingCommit: event.commit };
    case "step.finished":
      return {
        ...stopStep(step, "done", at),
        commits: event.commit ? [...step.commits, event.commit] : step.commits,
        summary: event.summary ?? step.summary,
        written: [],
        pendingCommit: undefined,
        followUp: undefined,
        problem: undefined,
      };
    case "step.reopened":
      return { ...stopStep(step, "pending", at), followUp: event.followUp, pendingCommit: undefined };
    case "step.skipped":
      return { ...step, status: "skipped", summary: event.reason };
    case "step.failed":
      return { ...stopStep(step, "failed", at), problem: event.problem };
    case "step.tool":
    case "step.text":
      return step;
  }
}
