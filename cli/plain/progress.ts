import type { Archer, Env, Run } from "../../core/index.ts";
import {
  activityLabel,
  formatDuration,
  formatTime,
  MODE_LABELS,
  type FeedLine,
  type RunState,
} from "../../core/protocol/index.ts";
import { paint, print } from "./output.ts";
import { askQuestion } from "./questions.ts";

/** After this much silence, a line says what the run is waiting for. */
const SILENCE_MS = 30_000;

/** A line per event that matters, and the questions in between, until the run ends. */
export async function showProgress(archer: Archer, run: Run, env: Env): Promise<RunState> {
  let asking: Promise<void> | undefined;
  // Parallel steps go on while one asks. Their lines wait, so that the question stays in sight.
  const held: string[] = [];
  const heartbeat = setInterval(() => {
    if (!asking) print(...waitingLines(run.state, Date.now()).map(formatLine));
  }, SILENCE_MS);

  function askNext(): void {
    const [question] = run.state.questions;
    if (asking || !question) return;
    asking = askQuestion(archer, run, question, env).finally(() => {
      asking = undefined;
      print(...held.splice(0));
      askNext();
    });
  }

  run.subscribe((event, { feed, sequence, mode }) => {
    const line = feed.at(-1);
    if (line?.sequence === sequence && event.type !== "question.asked") {
      const isFirst = event.type === "run.started" || event.type === "run.resumed";
      const text = formatLine(
        isFirst ? { ...line, text: `${line.text}; permission mode: ${MODE_LABELS[mode]}` } : line,
      );
      if (asking && run.state.questions[0]?.kind !== "gate") held.push(text);
      else print(text);
      heartbeat.refresh();
    }
    if (event.type === "question.asked") queueMicrotask(askNext);
  });
  const state = await run.ended;
  clearInterval(heartbeat);
  await asking;
  return state;
}

/** Between steps, such as while the merged tree is checked, the last line says what goes on. */
function waitingLines({ steps, questions, feed }: RunState, at: number): Omit<FeedLine, "sequence">[] {
  const running = steps.filter(({ status }) => status === "running");
  if (running.length > 0)
    return running.map((step) => ({ at, step: step.name, tone: "muted", text: activityLabel(step, questions, at) }));
  return feed
    .slice(-1)
    .map((last) => ({ ...last, at, tone: "muted", text: `${last.text} (${formatDuration(at - last.at)} so far)` }));
}

function formatLine({ at, step, tone, text }: Omit<FeedLine, "sequence">): string {
  return `${paint("muted", formatTime(at))} ${step ? `${paint("accent", step)} ` : ""}${paint(tone, text)}`;
}
