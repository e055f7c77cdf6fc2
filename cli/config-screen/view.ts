import { isDeepStrictEqual } from "node:util";
import { explain, starterConfig, type Scope } from "../../core/config/authoring/index.ts";
import { oneLine, plural } from "../../core/protocol/index.ts";
import { choice, clean, confirmation, fit, lines, List, pane, rows, theme, wrap } from "../screens/kit/index.ts";
import type { Binding, Screen, View, Widget } from "../screens/kit/index.ts";
import type { Draft, Drafts } from "./drafts.ts";
import { addPipeline, pipelineRows } from "./pipeline-rows.ts";
import { agentRows, defaultRows, shownRows } from "./setting-rows.ts";
import type { Row, Tab } from "./tab.ts";

const TITLES: Record<Scope, string> = { global: "Global", project: "Project" };
const LABEL_WIDTH = 24;
const HELP_LINES = 2;
const MISTAKE_LINES = 3;

export class ConfigView implements View {
  readonly #lists = { global: new List(1), project: new List(1) };
  #draft: Draft;

  constructor(
    private readonly screen: Screen,
    private readonly drafts: Drafts,
    private readonly models: () => string[],
  ) {
    this.#draft = drafts.all.at(-1)!;
  }

  draw({ width }: { width: number }): Widget {
    const { drafts } = this;
    const { path } = this.#draft.stored;
    const title = (draft: Draft): string => TITLES[draft.stored.scope] + (drafts.unsaved.includes(draft) ? " •" : "");
    const select = (name: string): unknown => (this.#draft = drafts.all.find((draft) => title(draft) === name)!);
    const tabs = { names: drafts.all.map(title), active: title(this.#draft), select };
    const room = width - 32;
    const frame = {
      tabs,
      note: oneLine(path.length > room ? `…${path.slice(1 - room)}` : path),
      ink: "accent" as const,
    };
    if (this.#draft.text === undefined) {
      const offer = "There is no file yet. Press Enter for a starter, with the default pipeline written out.";
      return pane(
        frame,
        lines((area) => ["", ...wrap(offer, area.width)]),
      );
    }
    const all = this.#rows();
    const help = clean(this.#list.selected(all)?.help ?? "");
    const mistakes = drafts.mistakesIn(this.#draft).map((mistake) => `line ${mistake.line}: ${explain(mistake)}`);
    const mistakeLines = mistakes.flatMap((text) => wrap(clean(text), width - 4)).slice(0, MISTAKE_LINES);
    const foot = (): string => `${this.#list.index + 1} of ${all.length}`;
    return rows(
      [{ share: 1 }, pane({ ...frame, foot }, this.#list.draw(all, { row: rowText, margin: 3 }))],
      [
        mistakes.length && mistakeLines.length + 2,
        pane({ title: plural(mistakes.length, "mistake"), ink: "bad" }, lines(mistakeLines)),
      ],
      [HELP_LINES, lines(wrap(theme.muted(help), width - 2, "  "))],
    );
  }

  keys(): Binding[] {
    const draft = this.#draft;
    const all = this.#rows();
    const start = (): void => this.drafts.change(draft, () => starterConfig(draft.stored.scope));
    const own =
      draft.text === undefined
        ? [{ keys: ["enter"], label: "starter", run: start } satisfies Binding]
        : (this.#list.selected(all)?.keys ?? []);
    const takesAdd = draft.text === undefined || own.some(({ keys }) => keys.includes("a"));
    const other = this.drafts.all.find((candidate) => candidate !== draft);
    return [
      ...this.#list.keys(all.length).map((binding) => ({ ...binding, minor: true })),
      { keys: ["s"], label: "save", run: () => this.#save() },
      ...own,
      ...(takesAdd
        ? []
        : [{ keys: ["a"], label: "add pipeline", run: () => addPipeline(this.#tab) } satisfies Binding]),
      {
        keys: ["tab", "shift+tab"],
        label: other && TITLES[other.stored.scope].toLowerCase(),
        run: () => (this.#draft = other ?? draft),
      },
      { keys: ["r"], label: "load the file again", minor: true, run: () => this.#reload() },
      { keys: ["q", "ctrl+c"], label: "quit", run: () => this.#quit() },
    ];
  }

  get #list(): List {
    return this.#lists[this.#draft.stored.scope];
  }

  get #tab(): Tab {
    const { screen, drafts, models } = this;
    const draft = this.#draft;
    return {
      screen,
      drafts,
      draft,
      models,
      ...drafts.viewOf(draft),
      select: (at) => (this.#list.index = this.#rows().findIndex((row) => isDeepStrictEqual(row.at, at))),
    };
  }

  #rows(): Row[] {
    const tab = this.#tab;
    return tab.draft.text === undefined
      ? []
      : [defaultRows, agentRows, pipelineRows, shownRows].flatMap((section) => section(tab));
  }

  async #save(): Promise<void> {
    const names = this.drafts.unsaved.map(({ stored }) => `the ${stored.scope} config`);
    await this.drafts.save();
    this.screen.flash(names.length > 0 ? `Saved ${names.join(" and ")}` : "Nothing to save");
  }

  async #reload(): Promise<void> {
    const question = confirmation({ title: "Drop your unsaved edits of this file?" }, "drop");
    if (!this.drafts.unsaved.includes(this.#draft) || (await this.screen.ask(question)))
      await this.drafts.reload(this.#draft);
  }

  async #quit(): Promise<void> {
    if (this.drafts.unsaved.length > 0) {
      const question = choice(
        { title: "You have unsaved edits", ink: "warning" },
        { s: "save and quit", d: "discard and quit" },
      );
      const answer = await this.screen.ask(question);
      if (answer === undefined) return;
      if (answer === "s") await this.drafts.save();
    }
    this.screen.close();
  }
}

function rowText({ depth, label, value = "" }: Row): string {
  const name = "  ".repeat(depth) + oneLine(label);
  return `${fit(depth === 0 ? theme.accent(name) : name, LABEL_WIDTH)} ${value}`;
}
