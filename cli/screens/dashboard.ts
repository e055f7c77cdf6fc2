import type { Archer, Run, Env } from "../../core/index.ts";
import type { GateQuestion, Question, RunState, StepState } from "../../core/protocol/index.ts";
import { printFeedLine } from "../plain/aside.ts";
import { exitAtOnce } from "../plain/ending.ts";
import { holdGate } from "../plain/gate.ts";
import { Screen, type Binding, type View } from "./kit/index.ts";
import { LiveView } from "./live/live-view.ts";
import { TICK_MS } from "./live/session-pane.ts";
import { openSession } from "./outside/open-session.ts";
import { StepBrowser } from "./review/step-browser.ts";

/**
 * Shows a run until the user closes its finish screen, or until it has stopped at their request. It gives the run as it is
 * then, after whatever was dismissed, finished, rewound or dropped on that screen.
 */
export async function showDashboard(archer: Archer, run: Run, env: Env): Promise<RunState> {
  const screen = new Screen(env);
  let finished: StepBrowser | undefined;
  let isStopping = false;

  const state = (): RunState => finished?.state ?? run.state;
  const open = (step: StepState): Promise<void> => openSession({ screen, archer, env }, state(), step);

  function interrupt(): void {
    if (isStopping) exitAtOnce(run.state);
    isStopping = true;
    run.send({ type: "stop" });
  }

  function onQuestion(question: Question): void {
    if (question.kind === "gate") screen.attempt(() => screen.suspend(() => stepAside(question)));
    else screen.ring();
  }

  /** A gate that ends without a yes or notes ends the run, so there is nothing to come back to. */
  async function stepAside(gate: GateQuestion): Promise<void> {
    const unsubscribe = run.subscribe((event, { feed }) => {
      if (event.type === "notice") printFeedLine(feed.at(-1)!);
      const isClosed = event.type === "question.closed" && event.question === gate.id;
      if (isClosed && (event.answer?.choice ?? "abort") === "abort") screen.close();
    });
    await holdGate(archer, run, gate, env).finally(unsubscribe);
    await Promise.race([appStopped(run), run.ended]);
  }

  function onEnd(ended: RunState): void {
    clearInterval(ticker);
    if (isStopping || (ended.status === "interrupted" && !ended.problem)) return screen.close();
    const close: Binding = { keys: ["q", "escape", "ctrl+c"], label: "close", run: () => screen.close() };
    finished = new StepBrowser(ended, { screen, env, openSession: open, keys: () => [close] });
    screen.replace(finished);
    screen.ring();
  }

  const live: View = new LiveView(screen, run, { openSession: open, interrupt, isStopping: () => isStopping });
  const shown = screen.show(live);
  const ticker = setInterval(() => screen.redraw(), TICK_MS);
  run.state.questions.forEach(onQuestion);
  const unsubscribe = run.subscribe((event) => {
    if (event.type === "question.asked") onQuestion(event.question);
    screen.redraw();
  });
  const ended = run.ended.then(onEnd);
  await shown;
  // A signal closes the screen while the run goes on.
  isStopping = true;
  run.send({ type: "stop" });
  await ended;
  unsubscribe();
  return state();
}

/** What the app prints as it ends would land on the dashboard. */
function appStopped(run: Run): Promise<void> {
  return new Promise((resolve) => {
    const look = (): void => {
      if (run.state.app !== "stopped") return;
      unsubscribe();
      resolve();
    };
    const unsubscribe = run.subscribe(look);
    look();
  });
}
