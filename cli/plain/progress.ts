import type { Archer, Env, Run } from "../../core/index.ts";
import { activityLabel, formatDuration, MODE_LABELS, type FeedLine, type RunState } from "../../core/protocol/index.ts";
import { printFeedLine } from "./aside.ts";
import { isTerminal } from "./output.ts";
import { askQuestion } from "./questions.ts";

/** After this much silence, a line says what the run is waiting for. */
const SILENCE_MS = 30_000;
const UNATTENDED = "Without a terminal there is no review gate, and what would be asked is rejected.";

/** A line per event that matters, and the questions in between, until the run ends. */
export async function showProgress(archer: Archer, run: Run, env: Env): Promise<RunState> {
  let asking: Promise<void> | undefined;
  const heartbeat = setInterval(() => {
    if (!asking) waitingLines(run.state, Date.now()).forEach(printFeedLine);
  }, SILENCE_MS);

  function askNext(): void {
    const [question] = run.state.questions;
    if (asking || !question) return;
    asking = askQuestion(archer, run, question, env).finally(() => {
      asking = undefined;
      askNext();
    });
  }

  run.subscribe((event, { feed, sequence, mode }) => {
    const line = feed.at(-1);
    if (line?.sequence === sequence && event.type !== "question.asked") {
      const isFirst = event.type === "run.started" || event.type === "run.resumed";
      printFeedLine(isFirst ? { ...line, text: `${line.text}; permissions: ${MODE_LABELS[mode]}` } : line);
      if (isFirst && !isTerminal()) printFeedLine({ ...line, tone: "muted", text: UNATTENDED });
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
