import { formatDuration, listSome, oneLine, plural } from "./format.ts";
import type { AgentStepPlan } from "./plan.ts";
import type { Check, Finding, Proof } from "./proof.ts";
import type { PermissionMode, Question } from "./questions.ts";
import type { Activity, FileChange, RunStatus, StepState, StepStatus, Tone, UncommittedReason } from "./state.ts";

export type VerdictKind = "done" | "unverified" | "needs-attention";

/** How a run stands, in one word: its verdict once it has one, else its status. */
export type Outcome = Exclude<RunStatus, "completed"> | VerdictKind;

export const OUTCOME_LABELS: Record<Outcome, string> = {
  running: "Running",
  failed: "Failed",
  interrupted: "Interrupted",
  done: "Done",
  unverified: "Unverified",
  "needs-attention": "Needs attention",
};

export const TONES: Record<Outcome | StepStatus, Tone> = {
  pending: "muted",
  running: "plain",
  done: "good",
  failed: "bad",
  interrupted: "warning",
  skipped: "muted",
  dropped: "muted",
  unverified: "warning",
  "needs-attention": "bad",
};

export const MODE_LABELS: Record<PermissionMode, string> = { off: "off (asks)", auto: "auto-accept", smart: "smart" };

export const UNCOMMITTED_LABELS: Record<UncommittedReason, string> = {
  user: "Your own changes, left uncommitted",
  check: "Left behind by a check or saved while one ran, not committed",
  ignored: "Written by an agent but ignored by git, so not committed",
  submodule: "Edited inside a submodule, kept but not committed",
};

const ACTIVITY_LABELS: Record<Activity["kind"], string> = {
  preparing: "preparing",
  thinking: "thinking",
  writing: "writing",
  tool: "running",
  retrying: "waiting to retry",
  checking: "checking",
  committing: "committing",
};

const WAITING_LABELS: Record<Question["kind"], string> = {
  permission: "waiting for your permission",
  gate: "waiting for your review",
  recovery: "waiting for your choice",
};

/** What a running step is doing or waiting for, and for how long. */
export function activityLabel(step: StepState, questions: readonly Question[], now: number): string {
  const question = questions.find((candidate) => candidate.step === step.name);
  if (question) return `${WAITING_LABELS[question.kind]} (${formatDuration(now - question.askedAt)})`;
  if (!step.activity) return step.status;
  const { kind, detail, since, until } = step.activity;
  const time = until === undefined ? formatDuration(now - since) : `${formatDuration(until - now)} left`;
  return `${ACTIVITY_LABELS[kind]}${detail ? `: ${oneLine(detail, 120)}` : ""} (${time})`;
}

/** A planned step's settings, for a dry run. */
export function stepTraits(step: AgentStepPlan, modelOrigin: string): string {
  const traits = [
    `model from ${modelOrigin}`,
    plural(step.maxAttempts, "attempt"),
    `timeout ${formatDuration(step.timeoutMs)}`,
    step.group !== undefined && "parallel",
    step.readOnly && "read-only",
    step.fixRounds > 0 && plural(step.fixRounds, "fix round"),
    step.fallbackModels.length > 0 && `falls back to ${step.fallbackModels.join(", ")}`,
    step.when && `when the change touches ${oneLine(step.when.changed.join(", "), 60)}`,
  ];
  return traits.filter(Boolean).join("; ");
}

export function changesLabel(files: readonly FileChange[]): string {
  const sum = (key: "additions" | "deletions"): number => files.reduce((total, file) => total + file[key], 0);
  return `${plural(files.length, "file")}, +${sum("additions")} −${sum("deletions")}`;
}

/** A commit's subject without the `archer(step): ` in front. */
export function commitHeadline(subject: string): string {
  return subject.replace(/^archer\(.*?\): /, "");
}

/** For a step that stopped with files written. */
export function keptWorkLabel({ name, status, written }: StepState): string | undefined {
  if (written.length === 0 || (status !== "failed" && status !== "interrupted")) return undefined;
  return `The unfinished work of ${name} is kept, uncommitted: ${listSome(written)}`;
}

export function checkLabel({ status, brokenBy, redAtStart, last }: Check): string {
  if (status === "pending") return "not run";
  if (status === "stale") return "not run on this tree";
  if (status === "green") return redAtStart ? "passes, was red at the start" : "passes";
  const result = last?.timedOut ? "timed out" : "fails";
  return brokenBy ? `${result}, broken by ${brokenBy}` : `${result}, as it did at the start`;
}

/** `file:line`, or as much of it as the finding has. */
export function findingPlace({ file, line }: Pick<Finding, "file" | "line">): string | undefined {
  return file && line ? `${file}:${line}` : file;
}

export function findingLabel(finding: Finding): string {
  const place = findingPlace(finding);
  return `${finding.id} (${finding.severity}) ${oneLine(finding.title)}${place ? ` at ${oneLine(place)}` : ""}`;
}

export function findingFate({ status, fixedBy, dismissal = "" }: Finding): string {
  return { open: "open", fixed: `fixed by ${fixedBy}`, dismissed: `dismissed: ${oneLine(dismissal, 1000)}` }[status];
}

export function findingStatus(finding: Finding): string {
  return `${finding.severity}, ${findingFate(finding)}`;
}

/** Each list of the proof in a few words. */
export function proofTallies({
  checks,
  findings,
  criteria,
}: Proof): Record<"checks" | "findings" | "criteria", string> {
  const count = (items: readonly { status: string }[], wanted: string): number =>
    items.filter(({ status }) => status === wanted).length;
  return {
    checks: `${count(checks, "green")} of ${checks.length} pass`,
    findings: `${count(findings, "open")} of ${findings.length} open`,
    criteria: `${count(criteria, "met")} of ${criteria.length} met`,
  };
}

export function questionTitle(question: Question): string {
  if (question.kind === "permission") return `${question.step} asks for permission`;
  if (question.kind === "gate") return "Ready for your review";
  return `${question.step} was interrupted with ${plural(question.files.length, "uncommitted file")}`;
}
