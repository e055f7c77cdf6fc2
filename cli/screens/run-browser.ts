import { followRun, listRuns, loadRun, readRunSummary, runFolder, type Env } from "../../core/history.ts";
import { oneLine, outcomeOf, plural, type Outcome, type RunSummary } from "../../core/protocol/index.ts";
import {
  columns,
  inset,
  lines,
  List,
  pane,
  rows,
  Screen,
  textPrompt,
  theme,
  type Binding,
  type View,
  type Widget,
} from "./kit/index.ts";
import { runHere } from "./outside/run-here.ts";
import { titleLine } from "./parts/header.ts";
import { facts } from "./parts/marks.ts";
import { StepBrowser } from "./review/step-browser.ts";
import { runPane, runRow } from "./runs/run-list.ts";

const REFRESH_MS = 1000;

/** Shows the history until the user quits, or picks a run to resume. */
export async function browseRuns(env: Env, selected?: string): Promise<{ resume: string } | undefined> {
  const screen = new Screen(env);
  const browser = new RunBrowser(screen, env, selected);
  const refresher = setInterval(() => browser.refresh(({ status }) => status === "running"), REFRESH_MS);
  await screen.show(browser);
  clearInterval(refresher);
  browser.unfollow?.();
  return browser.picked === undefined ? undefined : { resume: browser.picked };
}

/** A run with no step left has its checks run again, which can change any verdict short of done. */
function canResume(outcome: Outcome): boolean {
  return outcome !== "running" && outcome !== "done";
}

class RunBrowser implements View {
  picked?: string;
  unfollow?: () => void;
  readonly #list: List;
  readonly #history: ReturnType<typeof listRuns>;
  #filter = "";

  constructor(
    private readonly screen: Screen,
    private readonly env: Env,
    selected?: string,
  ) {
    this.#history = listRuns(env);
    this.#list = new List(this.#history.runs.findIndex(({ id }) => id === selected));
  }

  /** Reads again the runs that may have changed. */
  refresh(mayHaveChanged: (run: RunSummary) => boolean): void {
    const history = this.#history;
    if (!history.runs.some(mayHaveChanged)) return;
    history.runs = history.runs.flatMap((run) =>
      mayHaveChanged(run) ? (readRunSummary(this.env, run.id) ?? []) : run,
    );
    this.screen.redraw();
  }

  draw(): Widget {
    const runs = this.#runs();
    const { damaged } = this.#history;
    const corner = damaged.length > 0 ? theme.warning(`${plural(damaged.length, "damaged folder")} left out`) : "";
    const empty = this.#filter ? "No run matches." : "No runs yet. `archer demo` shows one.";
    const list = runs.length > 0 ? this.#list.draw(runs, { row: runRow }) : lines([theme.muted(empty)]);
    const selected = this.#list.selected(runs);
    const note = facts(
      this.#filter && `/${oneLine(this.#filter)}`,
      selected && `${this.#list.index + 1} of ${runs.length}`,
    );
    return rows(
      [1, inset(lines(({ width }) => [titleLine("Runs", corner, width)]))],
      [
        { share: 1 },
        columns([{ share: 3 }, pane({ title: "Newest first", note }, list)], [{ share: 2 }, runPane(selected)]),
      ],
    );
  }

  keys(): Binding[] {
    const runs = this.#runs();
    const run = this.#list.selected(runs);
    const page = 10;
    return [
      ...this.#list.keys(runs.length),
      { keys: ["pageDown"], run: () => this.#list.move(page, runs.length) },
      { keys: ["pageUp"], run: () => this.#list.move(-page, runs.length) },
      ...(run ? this.#runKeys(run) : []),
      { keys: ["/"], label: "filter", run: () => this.#askForFilter() },
      { keys: ["escape"], run: () => (this.#filter ? (this.#filter = "") : this.screen.close()) },
      { keys: ["q", "ctrl+c"], label: "quit", run: () => this.screen.close() },
    ];
  }

  #runKeys(run: RunSummary): Binding[] {
    const why = run.status === "running" ? "is still running" : "has nothing left to do";
    const refuse = (): void => this.screen.flash(`This run ${why}. s shows its summary and reports.`, "warning");
    return [
      canResume(run.outcome) ? this.#resumeKey(run.id) : { keys: ["enter"], run: refuse },
      { keys: ["s"], label: "summary and reports", run: () => this.#review(run.id) },
      { keys: ["d"], label: "shell", about: "open a shell in the run folder", run: () => this.#openShell(run.id) },
    ];
  }

  #resumeKey(id: string): Binding {
    const run = (): void => {
      this.picked = id;
      this.screen.close();
    };
    return { keys: ["enter"], label: "resume", run };
  }

  #runs(): RunSummary[] {
    const words = this.#filter.toLowerCase().split(" ");
    const matches = ({ id, title, outcome, repository }: RunSummary): boolean => {
      const text = `${id} ${title} ${outcome} ${repository.branch} ${repository.root}`.toLowerCase();
      return words.every((word) => text.includes(word));
    };
    return this.#filter ? this.#history.runs.filter(matches) : this.#history.runs;
  }

  async #askForFilter(): Promise<void> {
    const placeholder = "words of the prompt, id, status, branch or folder";
    const filter = await this.screen.ask(textPrompt({ title: "Filter", value: this.#filter, placeholder }));
    if (filter !== undefined) [this.#filter, this.#list.index] = [filter, 0];
  }

  async #review(id: string): Promise<void> {
    const { screen, env } = this;
    const back = (): void => {
      this.unfollow?.();
      this.refresh((run) => run.id === id);
      screen.replace(this);
    };
    const keys = (): Binding[] => [
      ...(canResume(outcomeOf(steps.state)) ? [this.#resumeKey(id)] : []),
      { keys: ["ctrl+c"], run: () => screen.close() },
      { keys: ["escape", "q"], label: "back", run: back },
    ];
    const state = await screen.whileBusy("Reading the run…", () => loadRun(env, id));
    const steps = new StepBrowser(state, { screen, env, keys, opensOnSummary: true });
    screen.replace(steps);
    if (state.status !== "running") return;
    this.unfollow = followRun(env, id, (latest) => {
      steps.state = latest;
      screen.redraw();
    });
  }

  #openShell(id: string): Promise<void> {
    const { env } = this;
    const file = process.platform === "win32" ? (env.ComSpec ?? "cmd.exe") : env.SHELL || "/bin/sh";
    const greeting = `A shell in the folder of run ${id}. \`exit\` goes back to the list.`;
    return runHere(this.screen, { file, args: [], cwd: runFolder(env, id) }, env, greeting);
  }
}
