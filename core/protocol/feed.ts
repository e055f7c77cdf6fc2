import type { Decider, RunEvent } from "./events.ts";
import { formatDuration, listSome, oneLine, plural, shortCommit } from "./format.ts";
import { changesLabel, MODE_LABELS, UNCOMMITTED_LABELS } from "./labels.ts";
import type { CheckRound, Review } from "./proof.ts";
import type { Question } from "./questions.ts";
import type { FeedLine, Tone } from "./state.ts";

type Line = Pick<FeedLine, "step" | "tone" | "text">;

const DECIDERS: Record<Decider, string> = {
  rule: "by rule",
  user: "by you",
  "auto-accept": "by auto-accept",
  judge: "by the judge",
  nobody: "as there is nobody to ask",
};

/** The line that an event adds to the feed of every view, if it adds one. */
export function describeEvent(event: RunEvent): Line | undefined {
  const line = (tone: Tone, text: string): Line => ({ step: "step" in event ? event.step : undefined, tone, text });
  switch (event.type) {
    case "run.started":
      return line("plain", `Run ${event.id}: pipeline ${event.plan.pipeline} on ${event.repository.branch}`);
    case "run.resumed":
      return line("plain", "Resumed");
    case "run.rewound":
      return line("warning", `Rewound to before ${event.steps[0]}`);
    case "run.squashed":
      return line("good", `Squashed into ${shortCommit(event.commit)}`);
    case "step.dropped":
      return line("warning", "dropped");
    case "fix.requested":
      return line("warning", `hands what is still wrong to ${event.plan.name}`);
    case "mode.changed":
      return line("warning", `Permission mode: ${MODE_LABELS[event.mode]}`);
    case "question.asked":
      return { step: event.question.step, tone: "warning", text: questionText(event.question) };
    case "permission.decided": {
      const ruling = `${event.allowed ? "allowed" : "rejected"} ${DECIDERS[event.by]}: ${oneLine(event.action)}`;
      return line(event.allowed ? "plain" : "warning", event.reason ? `${ruling} (${oneLine(event.reason)})` : ruling);
    }
    case "checks.ran":
      return roundLine(event.round);
    case "review.recorded":
      return reviewLine(event.review);
    case "evidence.lost":
      return line("warning", `The evidence for ${listSome(event.criteria)} is no longer in the tree`);
    case "finding.dismissed":
      return line("plain", `Dismissed ${event.finding}: ${oneLine(event.reason)}`);
    case "files.uncommitted":
      return line("warning", `${UNCOMMITTED_LABELS[event.reason]}: ${listSome(event.files)}`);
    case "notice":
      return line(event.tone, event.text);
    case "step.attempt":
      if (!event.reason) return line("plain", `working with ${event.model}`);
      return line("warning", `attempt ${event.attempt} with ${event.model}: ${oneLine(event.reason)}`);
    case "step.activity":
      return event.activity.kind === "retrying" ? line("warning", retryText(event)) : undefined;
    case "step.tool": {
      // A call without a subject, such as a change to the to-do list, says nothing worth a line.
      if (!event.detail && !event.error) return undefined;
      const call = oneLine(`${event.tool} ${event.detail}`);
      return event.error ? line("warning", `${call}: ${oneLine(event.error, 120)}`) : line("muted", call);
    }
    case "step.text":
      return line("muted", `says: ${oneLine(event.text.replace(/^#+ /, ""))}`);
    case "step.finished": {
      const { commit } = event;
      if (!commit) return line("good", event.summary ?? "done, nothing to commit");
      return line("good", `${shortCommit(commit.id)} ${commit.subject} (${changesLabel(commit.files)})`);
    }
    case "step.parked":
      return line("plain", "done in its worktree, to be merged in its turn");
    case "step.skipped":
      return line("muted", `skipped: ${event.reason}`);
    case "step.failed":
      return line("bad", `failed: ${oneLine(event.problem.message)}`);
    default:
      return undefined;
  }
}

function questionText(question: Question): string {
  if (question.kind === "permission") return `asks: ${oneLine(question.action)}`;
  if (question.kind === "gate") return "waits for your review";
  return `was interrupted with ${plural(question.files.length, "uncommitted file")}`;
}

function retryText({ activity, at }: Extract<RunEvent, { type: "step.activity" }>): string {
  const wait = activity.until === undefined ? "" : ` in ${formatDuration(activity.until - at + 999)}`;
  return `retrying${wait}: ${oneLine(activity.detail ?? "the provider failed")}`;
}

function roundLine({ step, results }: CheckRound): Line {
  const red = results.filter(({ passed }) => !passed).map(({ command }) => command);
  const when = step === undefined ? " at the start" : "";
  if (red.length > 0)
    return { step, tone: step === undefined ? "warning" : "bad", text: `red${when}: ${listSome(red)}` };
  return { step, tone: "good", text: `green${when}: ${listSome(results.map(({ command }) => command))}` };
}

function reviewLine({ step, findings }: Review): Line | undefined {
  if (findings.length === 0) return undefined;
  const labels = findings.map(
    ({ id, severity, status, title }) => `${id} ${status} (${severity}) ${oneLine(title, 80)}`,
  );
  return {
    step,
    tone: findings.some(({ status }) => status === "open") ? "warning" : "good",
    text: listSome(labels, 3),
  };
}
