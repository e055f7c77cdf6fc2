import type { Rewritten, RunEvent, RunStarted } from "./events.ts";
import { describeEvent } from "./feed.ts";
import { emptyProof, withoutEvidence, withoutSteps, withReviews, withRounds, withStepDropped } from "./reduce-proof.ts";
import { newStep, reduceStep, stopClock, stopStep } from "./reduce-step.ts";
import { pathsOf, type RunState, type RunStatus, type StepState } from "./state.ts";
import { addUsage, NO_USAGE } from "./usage.ts";

const FEED_LENGTH = 200;

type EventOf<T extends RunEvent["type"]> = Extract<RunEvent, { type: T }>;

export function initialState(event: RunStarted & { at: number }): RunState {
  const { id, title, owner, repository, plan, mode, at } = event;
  const state: RunState = {
    id,
    title,
    status: "running",
    startedAt: at,
    updatedAt: at,
    clock: { elapsedMs: 0, since: at },
    owner,
    repository,
    plan,
    steps: plan.steps.map(newStep),
    usage: NO_USAGE,
    mode,
    questions: [],
    alwaysAllowed: [],
    app: "stopped",
    proof: emptyProof(event.checks, event.criteria),
    deniedChecks: event.deniedChecks,
    head: repository.start,
    uncommitted: {},
    feed: [],
    sequence: 0,
  };
  return reduce(state, event);
}

/** The only place where a run's state changes. What an event leaves alone keeps its identity. */
export function reduce(state: RunState, event: RunEvent): RunState {
  const sequence = state.sequence + 1;
  const line = describeEvent(event);
  const feed = line ? [...state.feed.slice(1 - FEED_LENGTH), { ...line, sequence, at: event.at }] : state.feed;
  return { ...apply(state, event), feed, sequence, updatedAt: event.at };
}

/** The state of a run whose process died without a word. */
export function abandoned(state: RunState): RunState {
  return state.status === "running" ? ended(state, "interrupted", state.updatedAt) : state;
}

function apply(state: RunState, event: RunEvent): RunState {
  switch (event.type) {
    case "run.started":
    case "permission.decided":
    case "notice":
      return state;
    case "run.resumed":
      return resumed(abandoned(state), event);
    case "run.ended":
      return { ...ended(state, event.status, event.at), problem: event.problem };
    case "run.rewound":
      return rewound(rewritten(state, event), event);
    case "run.rebased":
      return rewritten(state, event);
    case "run.squashed":
      return { ...state, squashed: event.commit, head: event.commit };
    case "step.dropped":
      return dropped(rewritten(state, event), event.step);
    case "step.added": {
      const index = event.before ? state.steps.findIndex(({ name }) => name === event.before) : state.steps.length;
      return { ...state, steps: state.steps.toSpliced(index, 0, { ...newStep(event.plan), followUp: event.followUp }) };
    }
    case "fix.requested":
      return fixRequested(state, event);
    case "mode.changed":
      return { ...state, mode: event.mode, nextMode: undefined };
    case "mode.announced":
      return { ...state, nextMode: event.mode };
    case "question.asked":
      return { ...state, questions: [...state.questions, event.question] };
    case "question.closed":
      return questionClosed(state, event);
    case "app.changed":
      return { ...state, app: event.app };
    case "checks.ran":
      return { ...state, proof: withRounds(state.proof, [...state.proof.rounds, event.round]) };
    case "review.recorded":
      return { ...state, proof: withReviews(state.proof, [...state.proof.reviews, event.review]) };
    case "evidence.lost":
      return { ...state, proof: withoutEvidence(state.proof, event.criteria) };
    case "finding.dismissed": {
      const dismissals = { ...state.proof.dismissals, [event.finding]: event.reason };
      return { ...state, proof: withReviews(state.proof, state.proof.reviews, dismissals) };
    }
    case "files.uncommitted": {
      const added = Object.fromEntries(event.files.map((file) => [file, event.reason]));
      return { ...state, uncommitted: { ...state.uncommitted, ...added } };
    }
    case "files.included": {
      const { step: name, files } = event.included;
      const steps = state.steps.map((step) => (step.name === name ? { ...step, written: files } : step));
      return { ...state, steps, included: event.included };
    }
    case "files.settled":
      return { ...state, uncommitted: without(state.uncommitted, event.files) };
    default: {
      const steps = state.steps.map((step) => (step.name === event.step ? reduceStep(step, event, event.at) : step));
      if (event.type === "step.usage") return { ...state, steps, usage: addUsage(state.usage, event.usage) };
      if (event.type !== "step.finished" || !event.commit) return { ...state, steps };
      const committed = event.commit.files.flatMap(pathsOf);
      return { ...state, steps, head: event.commit.id, uncommitted: without(state.uncommitted, committed) };
    }
  }
}

function without(uncommitted: RunState["uncommitted"], files: readonly string[]): RunState["uncommitted"] {
  const gone = new Set(files);
  return Object.fromEntries(Object.entries(uncommitted).filter(([path]) => !gone.has(path)));
}

function ended(state: RunState, status: RunStatus, at: number): RunState {
  return {
    ...state,
    status,
    completedAt: status === "completed" ? at : state.completedAt,
    clock: stopClock(state.clock, at),
    steps: state.steps.map((step) => (step.status === "running" ? stopStep(step, "interrupted", at) : step)),
    questions: [],
    nextMode: undefined,
    app: "stopped",
  };
}

function resumed(state: RunState, { owner, plan, mode, title, criteria, at }: EventOf<"run.resumed">): RunState {
  const replanned = (step: StepState): StepState => {
    const planned = plan.steps.find(({ name }) => name === step.name);
    return { ...step, plan: planned ?? { ...plan.fixer, name: step.name }, briefed: step.briefed && !criteria };
  };
  return {
    ...state,
    owner,
    plan,
    mode,
    title: title ?? state.title,
    status: "running",
    problem: undefined,
    clock: { ...state.clock, since: at },
    steps: state.steps.map(replanned),
    proof: criteria ? withCriteria(state, criteria) : state.proof,
  };
}

/** A judgement stays with the criterion's text, wherever the amended PRD has moved it. */
function withCriteria({ proof }: RunState, texts: readonly string[]): RunState["proof"] {
  const { criteria } = emptyProof([], texts);
  const newIds = new Map(proof.criteria.map(({ id, text }) => [id, criteria[texts.indexOf(text)]?.id]));
  const reviews = proof.reviews.map((review) => ({
    ...review,
    criteria: review.criteria.flatMap((result) => {
      const id = newIds.get(result.id);
      return id ? [{ ...result, id }] : [];
    }),
  }));
  return withReviews({ ...proof, criteria }, reviews);
}

function rewound(state: RunState, event: EventOf<"run.rewound">): RunState {
  const steps = state.steps.flatMap((step) => {
    if (!event.steps.includes(step.name)) return [step];
    if (step.status === "dropped") return [step];
    const isPlanned = state.plan.steps.some(({ name }) => name === step.name);
    const written = state.included?.step === step.name ? state.included.files : [];
    return isPlanned ? [{ ...newStep(step.plan), attempt: step.attempt, usage: step.usage, written }] : [];
  });
  const proof = withoutSteps(state.proof, event.steps);
  const status = state.status === "running" ? "running" : "interrupted";
  return { ...state, steps, proof, status, problem: undefined };
}

function rewritten(state: RunState, { head, commits }: Rewritten): RunState {
  const steps = state.steps.map((step) => ({ ...step, commits: step.commits.map((old) => commits[old.id] ?? old) }));
  return { ...state, steps, head };
}

function dropped(state: RunState, name: string): RunState {
  const step = state.steps.find((candidate) => candidate.name === name);
  if (!step) return state;
  const steps = state.steps.with(state.steps.indexOf(step), { ...step, status: "dropped", commits: [] });
  return { ...state, steps, proof: withStepDropped(state.proof, step) };
}

function fixRequested(state: RunState, { step: reviewer, plan, request, recheck }: EventOf<"fix.requested">): RunState {
  const fix = state.steps.find(({ name }) => name === plan.name) ?? newStep(plan);
  const steps = state.steps.flatMap((step): StepState[] => {
    if (step === fix) return [];
    if (step.name !== reviewer) return [step];
    return [
      { ...step, status: "pending", followUp: recheck, fixRound: step.fixRound + 1 },
      { ...fix, status: "pending", followUp: request, fixes: reviewer },
    ];
  });
  return { ...state, steps };
}

function questionClosed(state: RunState, event: EventOf<"question.closed">): RunState {
  const question = state.questions.find(({ id }) => id === event.question);
  const allowed = question?.kind === "permission" && event.answer?.choice === "always" ? question.patterns : [];
  return {
    ...state,
    questions: state.questions.filter((other) => other !== question),
    alwaysAllowed: [...new Set([...state.alwaysAllowed, ...allowed])],
  };
}
