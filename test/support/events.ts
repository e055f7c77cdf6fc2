import {
  initialState,
  NO_USAGE,
  reduce,
  type EventBody,
  type RunStarted,
  type RunState,
} from "../../core/protocol/index.ts";

export const agentPlan = (name: string, settings: object = {}) => ({
  kind: "agent" as const,
  name,
  agent: name,
  model: "scripted/any",
  fallbackModels: [],
  readOnly: false,
  maxAttempts: 2,
  timeoutMs: 1000,
  reports: "previous" as const,
  diff: true,
  fixRounds: 0,
  ...settings,
});

export function runStarted(steps: RunStarted["plan"]["steps"], rest: Partial<RunStarted> = {}): RunStarted {
  const settings = {
    judgeModel: "scripted/any",
    permissions: { allow: [], deny: [] },
    attachments: [],
    checkTimeoutMs: 1000,
    worktree: { copy: [] },
    projectCommands: [],
    verify: true,
    strict: false,
    keepRunDir: true,
    acceptSecrets: [],
  };
  return {
    type: "run.started",
    version: 1,
    id: "20270101-120000-abcd",
    title: "A run",
    owner: { pid: process.pid, started: "another process" },
    repository: { root: "/repo", directory: "/repo", branch: "feature", baseRef: "main", base: "base", start: "start" },
    plan: { pipeline: "default", steps, fixer: agentPlan("implementer"), settings },
    mode: "off",
    checks: [],
    criteria: [],
    ...rest,
  };
}

/** One event a second. */
export function fold(start: RunStarted | RunState, events: EventBody[]): RunState {
  const first = "type" in start ? initialState({ ...start, at: 0 }) : start;
  return events.reduce((state, event) => reduce(state, { ...event, at: state.updatedAt + 1000 }), first);
}

export const spent = (step: string, cost: number): EventBody => ({
  type: "step.usage",
  step,
  usage: { ...NO_USAGE, cost, turns: 1 },
});

export const ran = (step: string, ...between: EventBody[]): EventBody[] => [
  { type: "step.started", step },
  ...between,
  { type: "step.reported", step, summary: step },
  { type: "step.finished", step, commit: { id: step, parent: "start", subject: step, files: [] } },
];
