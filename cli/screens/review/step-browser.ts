import { dismissFinding, type Env } from "../../../core/history.ts";
import { oneLine, outcomeOf, type RunState, type StepState } from "../../../core/protocol/index.ts";
import {
  columns,
  List,
  notice,
  pane,
  PANE_FRAME,
  rows,
  Scroller,
  type Binding,
  type Screen,
  type View,
  type Widget,
} from "../kit/index.ts";
import { showGitHistory } from "../outside/git-history.ts";
import { dismissKeys } from "../parts/dismiss.ts";
import { runHeader } from "../parts/header.ts";
import { facts, mark, outcomeLabel } from "../parts/marks.ts";
import { ProofPane, WIDE_SCREEN } from "../parts/proof-pane.ts";
import { usageLabel } from "../parts/step-lines.ts";
import { stepRow, stepsPaneWidth } from "../parts/step-row.ts";
import { banner } from "./banner.ts";
import { Document } from "./document.ts";
import { runPages, stepPages, type Page } from "./pages.ts";
import { rewriteKeys, type Rewrite } from "./rewrites.ts";

interface StepBrowserOptions {
  screen: Screen;
  env: Env;
  /** Otherwise it opens on the proof, or on a step that failed. */
  opensOnSummary?: boolean;
  /** The keys of the screen that it is part of. The last one closes it. */
  keys(): Binding[];
  openSession?: (step: StepState) => unknown;
}

const WHOLE_RUN = "whole run";

/** A run's verdict, and each step's outcome, report and diff: the finish screen, and `s` in the run browser. */
export class StepBrowser implements View {
  readonly #list = new List();
  readonly #scroller = new Scroller();
  readonly #document: Document;
  readonly #proof = new ProofPane();
  #tab?: string;
  #shown = "";
  #isZoomed = false;

  /** `state` is the core's latest: each action here gives a new one. */
  constructor(
    public state: RunState,
    private readonly options: StepBrowserOptions,
  ) {
    this.#document = new Document(options.screen);
    if (options.opensOnSummary) this.#tab = "Summary";
    else this.#list.index = 1 + state.steps.findIndex(({ status }) => status === "failed");
  }

  draw({ width, height }: { width: number; height: number }): Widget {
    const { state } = this;
    const header = runHeader(state, this.#isZoomed ? outcomeLabel(outcomeOf(state)) : "");
    if (this.#isZoomed) return rows(header, [{ share: 1 }, this.#pagePane()]);
    const list = this.#list.draw([WHOLE_RUN, ...state.steps] as const, {
      row: (step, room) => (step === WHOLE_RUN ? `${mark(outcomeOf(state))} Whole run` : stepRow(step, room)),
    });
    const steps = pane({ title: "Steps", foot: () => usageLabel(state.usage) }, list);
    const listHeight = Math.min(state.steps.length + 1 + PANE_FRAME.height, Math.floor(height / 2));
    const showsProof = width >= WIDE_SCREEN && this.#step;
    const left = showsProof ? rows([listHeight, steps], [{ share: 1 }, this.#proof.draw(state.proof)]) : steps;
    const body = columns([stepsPaneWidth(state.steps, width), left], [{ share: 1 }, this.#pagePane()]);
    return rows(header, banner(state, width, Math.floor(height / 3)), [{ share: 1 }, body]);
  }

  keys(): Binding[] {
    const { state } = this;
    const { screen, env, openSession } = this.options;
    const dismiss = async (finding: string, reason: string): Promise<void> => {
      this.state = await dismissFinding(env, state.id, finding, reason);
    };
    const session: Binding = {
      keys: ["o"],
      label: "session",
      about: "open the step's OpenCode session in a new terminal",
      run: () => this.clickFooter(),
    };
    const own = this.options.keys();
    return [
      ...this.#list.keys(state.steps.length + 1, "step"),
      {
        keys: ["tab", "right", "l"],
        label: this.#tabAt(1).toLowerCase(),
        about: "next page; ← or h goes back",
        run: () => (this.#tab = this.#tabAt(1)),
      },
      { keys: ["shift+tab", "left", "h"], run: () => (this.#tab = this.#tabAt(-1)) },
      {
        keys: ["z"],
        label: "zoom",
        about: "give the page the whole screen, and back",
        run: () => (this.#isZoomed = !this.#isZoomed),
      },
      ...own.slice(0, -1),
      ...rewriteKeys({ screen, env, state, step: this.#step }, (rewrite) => this.#rewritten(rewrite)),
      ...(state.status === "running" ? [] : dismissKeys(screen, state, dismiss)),
      ...(openSession ? [session] : []),
      {
        keys: ["g"],
        label: "git",
        about: "lazygit, else git log",
        run: () => showGitHistory(screen, state.repository, env),
      },
      ...this.#scroller.pageKeys(),
      ...own.slice(-1),
    ];
  }

  /** For the whole run, the last session stands in. */
  clickFooter(): unknown {
    const step = this.#step ?? this.state.steps.findLast(({ session }) => session);
    return step && this.options.openSession?.(step);
  }

  get #step(): StepState | undefined {
    return this.state.steps[this.#list.index - 1];
  }

  /** The Diff tab stays open from step to step, so that `j` walks through the diffs. */
  #pages(): { pages: Page[]; page: Page } {
    const { env } = this.options;
    const pages = this.#step ? stepPages(env, this.state, this.#step) : runPages(env, this.state);
    return { pages, page: pages.find(({ name }) => name === this.#tab) ?? pages[0]! };
  }

  #tabAt(distance: number): string {
    const { pages, page } = this.#pages();
    return pages.at((pages.indexOf(page) + distance) % pages.length)!.name;
  }

  #pagePane(): Widget {
    const { pages, page } = this.#pages();
    const shown = `${this.#list.index} ${page.name}`;
    if (shown !== this.#shown) this.#scroller.reset();
    this.#shown = shown;
    const tabs = {
      names: pages.map(({ name }) => name),
      active: page.name,
      select: (name: string) => (this.#tab = name),
    };
    const content = this.#scroller.draw((width) =>
      (page.head?.(width) ?? []).concat(page.source ? this.#document.lines(page.source, width) : []),
    );
    return pane(
      {
        tabs,
        note: oneLine(this.#step?.name ?? WHOLE_RUN),
        foot: () => facts(this.#scroller.position, !this.#scroller.isAtEnd && "PgDn"),
      },
      content,
    );
  }

  async #rewritten({ state, title, text }: Rewrite): Promise<void> {
    this.state = state;
    this.options.screen.leaveBehind(`${title}\n${text}`);
    await this.options.screen.ask(notice({ title, text, ink: "good" }));
  }
}
