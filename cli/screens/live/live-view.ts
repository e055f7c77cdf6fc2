import type { Run } from "../../../core/index.ts";
import { isSettled, MODE_LABELS, oneLine, type RunState, type StepState } from "../../../core/protocol/index.ts";
import {
  columns,
  fit,
  lines,
  List,
  pane,
  PANE_FRAME,
  rows,
  theme,
  widest,
  type Binding,
  type Dialog,
  type Part,
  type Screen,
  type View,
  type Widget,
} from "../kit/index.ts";
import { dismissKeys } from "../parts/dismiss.ts";
import { runHeader } from "../parts/header.ts";
import { ProofPane, WIDE_SCREEN } from "../parts/proof-pane.ts";
import { stepRow, stepsPaneWidth } from "../parts/step-row.ts";
import { FeedPane } from "./feed-pane.ts";
import { questionDialog } from "./question-dialog.ts";
import { activityText, liveMark, sessionPane } from "./session-pane.ts";

const SESSION_WIDTH = 36;
const MODE_INKS = { off: "plain", auto: "warning", smart: "accent" } as const;

interface LiveActions {
  openSession(step: StepState): unknown;
  interrupt(): void;
  isStopping(): boolean;
}

/** The dashboard while the run goes on. */
export class LiveView implements View {
  readonly #steps = new List();
  readonly #feed = new FeedPane();
  readonly #proof = new ProofPane();
  #followed = 0;
  #question?: { id: string; dialog: Dialog };

  constructor(
    private readonly screen: Screen,
    private readonly run: Run,
    private readonly actions: LiveActions,
  ) {}

  draw({ width, height }: { width: number; height: number }): Widget {
    const { state } = this.run;
    this.#follow(state);
    const left = stepsPaneWidth(state.steps, width);
    const listHeight = state.steps.length + PANE_FRAME.height;
    const top = Math.min(Math.max(listHeight, Math.min(20, Math.ceil(height * 0.42))), Math.floor(height * 0.6));
    const sessions = this.#sessions(state, width - left);
    const feed: Part = [{ share: 1 }, this.#feed.draw(state)];
    const below = [...sessions.others, feed];
    const body =
      width >= WIDE_SCREEN
        ? columns(
            [left, rows([top, this.#stepsPane(state)], [{ share: 1 }, this.#proof.draw(state.proof)])],
            [{ share: 1 }, rows([top, sessions.panes], ...below)],
          )
        : rows([top, columns([left, this.#stepsPane(state)], [{ share: 1 }, sessions.panes])], ...below);
    return rows(runHeader(state, this.#corner(state)), [{ share: 1 }, body]);
  }

  keys(): Binding[] {
    const { run } = this;
    return [
      {
        keys: ["o"],
        label: "open session",
        about: "open the step's OpenCode session in a new terminal",
        run: () => this.clickFooter(),
      },
      ...this.#steps.keys(run.state.steps.length, "step"),
      ...this.#feed.scroller.pageKeys(),
      ...this.#runKeys().toSpliced(
        -1,
        0,
        ...dismissKeys(this.screen, run.state, (finding, reason) =>
          run.send({ type: "dismissFinding", finding, reason }),
        ),
      ),
    ];
  }

  dialog(): Dialog | undefined {
    const question = this.run.state.questions.find((candidate) => candidate.kind !== "gate");
    if (!question) return undefined;
    if (this.#question?.id !== question.id)
      this.#question = { id: question.id, dialog: questionDialog(this.screen, this.run, question, this.#runKeys()) };
    return this.#question.dialog;
  }

  clickFooter(): unknown {
    const step = this.#steps.selected(this.run.state.steps);
    return step && this.actions.openSession(step);
  }

  #runKeys(): Binding[] {
    // The Windows console gives Node 20 a plain Tab for Shift+Tab.
    const modeKey = process.platform === "win32" ? "tab" : "shift+tab";
    return [
      {
        keys: ["shift+tab", modeKey],
        label: "mode",
        about: "next permission mode: off, auto-accept, smart",
        run: () => this.run.send({ type: "cycleMode" }),
      },
      {
        keys: ["ctrl+c"],
        label: this.actions.isStopping() ? "exit now" : "stop",
        about: "stop the run, resumably; a second one exits at once",
        run: () => this.actions.interrupt(),
      },
    ];
  }

  /** The selection moves on with the run, unless the user has put it on a step that is not running. */
  #follow({ steps }: RunState): void {
    const list = this.#steps;
    const running = steps.findIndex(({ status }) => status === "running");
    if (steps[list.index]?.status === "running") this.#followed = list.index;
    else if (list.index === this.#followed && running >= 0) list.index = this.#followed = running;
  }

  #corner({ mode, nextMode }: RunState): string {
    const next = nextMode ? ` → ${theme[MODE_INKS[nextMode]](MODE_LABELS[nextMode])}` : "";
    const stopping = this.actions.isStopping() ? `${theme.warning(theme.bold("Stopping…"))}  ` : "";
    return `${stopping}${theme.muted("Permissions:")} ${theme[MODE_INKS[mode]](theme.bold(MODE_LABELS[mode]))}${next}`;
  }

  #stepsPane(state: RunState): Widget {
    const list = this.#steps.draw(state.steps, {
      row: (step, width) => stepRow(step, width, liveMark(state, step)),
      onClick: (step) => step.session && this.actions.openSession(step),
    });
    return pane({ title: "Steps", note: `${state.steps.filter(isSettled).length}/${state.steps.length}` }, list);
  }

  /** Steps that run at once get a pane each where there is room, and else a line each under the selected one's pane. */
  #sessions(state: RunState, width: number): { panes: Widget; others: Part[] } {
    const selected = this.#steps.selected(state.steps);
    const live = state.steps.filter(({ status }) => status === "running");
    const sideBySide = selected?.status === "running" && live.length * SESSION_WIDTH <= width;
    const shown = sideBySide ? live : state.steps.filter((step) => step === selected);
    const panes = columns(
      ...shown.map((step): Part => [{ share: 1 }, sessionPane(state, step, step === selected ? "accent" : "border")]),
    );
    if (shown.length === 0 || live.every((step) => shown.includes(step))) return { panes, others: [] };
    const nameWidth = widest(live.map(({ name }) => name));
    const activities = live.map(
      (step) => `${liveMark(state, step)} ${fit(oneLine(step.name), nameWidth)}  ${activityText(state, step)}`,
    );
    const height = Math.min(live.length, 6) + PANE_FRAME.height;
    return { panes, others: [[height, pane({ title: "Running now", note: String(live.length) }, lines(activities))]] };
  }
}
