import { OUTCOME_LABELS, TONES, type Outcome, type StepStatus } from "../../../core/protocol/index.ts";
import { theme, type Ink } from "../kit/index.ts";

/** Each has a shape of its own, so that the screens read without colour too. */
const MARKS: Record<Outcome | StepStatus, string> = {
  pending: "○",
  running: "●",
  done: "✓",
  failed: "✗",
  interrupted: "■",
  skipped: "–",
  dropped: "⊘",
  unverified: "?",
  "needs-attention": "!",
};

export function inkOf(status: Outcome | StepStatus): Ink {
  return status === "running" ? "accent" : TONES[status];
}

export function mark(status: Outcome | StepStatus): string {
  return theme[inkOf(status)](MARKS[status]);
}

export function outcomeLabel(outcome: Outcome): string {
  return `${mark(outcome)} ${theme[inkOf(outcome)](OUTCOME_LABELS[outcome])}`;
}

export function facts(...items: (string | false | undefined)[]): string {
  return items.filter(Boolean).join(" · ");
}

/** A heading and its lines, after an empty line, or nothing where there are no lines. */
export function section(heading: string, content: readonly string[]): string[] {
  return content.length > 0 ? ["", theme.bold(heading), ...content] : [];
}
