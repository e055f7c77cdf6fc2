import {
  TONES,
  type Check,
  type Criterion,
  type Finding,
  type Outcome,
  type Question,
  type StepStatus,
  type Tone,
} from "../core/protocol/index.ts";

/** A codicon and its colour. The tree and the dashboard share them. */
export interface Look {
  icon: string;
  tone: Tone;
}

const STATUS_ICONS: Record<Outcome | StepStatus, string> = {
  pending: "circle-large-outline",
  running: "loading~spin",
  done: "pass-filled",
  failed: "error",
  interrupted: "debug-pause",
  skipped: "debug-step-over",
  dropped: "circle-slash",
  unverified: "unverified",
  "needs-attention": "warning",
};

const WAITING: Look = { icon: "bell-dot", tone: "warning" };

export const QUESTION_LOOKS: Record<Question["kind"], Look> = {
  permission: { icon: "shield", tone: "warning" },
  gate: { icon: "eye", tone: "warning" },
  recovery: { icon: "history", tone: "warning" },
};

const GOOD: Look = { icon: "check", tone: "good" };
const BAD: Look = { icon: "close", tone: "bad" };
const UNKNOWN: Look = { icon: "question", tone: "muted" };

export function statusLook(status: Outcome | StepStatus, isWaiting = false): Look {
  return isWaiting ? WAITING : { icon: STATUS_ICONS[status], tone: TONES[status] };
}

export function checkLook({ status, brokenBy }: Check): Look {
  if (status === "red") return brokenBy ? BAD : { ...BAD, tone: "warning" };
  return status === "green" ? GOOD : UNKNOWN;
}

export function criterionLook({ status }: Criterion): Look {
  return { met: GOOD, unmet: BAD, unverified: UNKNOWN }[status];
}

export function findingLook({ status, severity }: Finding): Look {
  if (status !== "open") return status === "fixed" ? GOOD : { icon: "circle-slash", tone: "muted" };
  if (severity === "low") return { icon: "info", tone: "plain" };
  return severity === "medium" ? { icon: "warning", tone: "warning" } : { icon: "error", tone: "bad" };
}
