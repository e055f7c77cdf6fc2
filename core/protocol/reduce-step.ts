import type { StepEvent } from "./events.ts";
import type { StepPlan } from "./plan.ts";
import { elapsed } from "./selectors.ts";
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
    briefed: false,
    answered: false,
    fixRound: 0,
    hasReport: false,
  };
}

export function stopClock(clock: Clock, at: number): Clock {
  return { elapsedMs: elapsed(clock, at) };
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
      return { ...step, attempt: event.attempt, model: event.model, answered: false };
    case "step.session":
      return { ...step, session: event.session, briefed: false };
    case "step.activity":
      return step.status === "running" ? { ...step, activity: { ...event.activity, since: at } } : step;
    case "step.todos":
      return { ...step, todos: event.todos };
    case "step.usage":
      return { ...step, usage: addUsage(step.usage, event.usage), briefed: true };
    case "step.wrote":
      return { ...step, written: [...new Set([...step.written, ...event.files])] };
    case "step.writeFailed":
      return { ...step, written: step.written.filter((file) => !event.files.includes(file)) };
    case "step.reported": {
      const headline = step.headline ?? event.summary;
      const { unfinished } = event;
      return { ...step, hasReport: true, answered: true, unfinished, headline, summary: step.summary ?? headline };
    }
    case "step.parked":
      return { ...endPass(step, "done", at), parkedCommit: event.commit };
    case "step.finished":
      return {
        ...endPass(step, event.reopen ? "pending" : "done", at),
        commits: event.commit ? [...step.commits, event.commit] : step.commits,
        summary: event.summary ?? step.summary,
      };
    case "step.reopened":
      return { ...endPass(step, "pending", at), followUp: event.followUp };
    case "step.skipped":
      return { ...step, status: "skipped", written: [], summary: event.reason };
    case "step.failed":
      return { ...stopStep(step, "failed", at), problem: event.problem };
    case "step.tool":
    case "step.text":
      return step;
  }
}

/** A pass runs from a prompt to its commit. A step has one, and one more for each follow-up. */
function endPass(step: StepState, status: StepStatus, at: number): StepState {
  return {
    ...stopStep(step, status, at),
    written: [],
    answered: false,
    headline: undefined,
    parkedCommit: undefined,
    followUp: undefined,
    problem: undefined,
  };
}
