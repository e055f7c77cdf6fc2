import { Disposable, ThemeIcon, window } from "vscode";
import { plural } from "../../core/protocol/index.ts";
import { showFailure } from "../failures.ts";
import type { Runs } from "../runs/runs.ts";
import { RowTree } from "./row-tree.ts";
import type { Row } from "./rows.ts";
import { currentRunRow, pastRunRow } from "./run-rows.ts";

/** The editor waits for 200 ms of quiet before it redraws a tree, which a busy run would never leave it. */
const REDRAW_PAUSE_MS = 350;
const TICK_MS = 1000;
const TICKS_PER_SCAN = 2;

export function showTrees(runs: Runs): Disposable {
  let firstScan: Promise<void> | undefined;
  const scanned = (): Promise<void> => (firstScan ??= runs.refresh().catch(showFailure));
  const trees = {
    "archer.runs": new RowTree(() => scanned().then(() => runs.current().map((run) => currentRunRow(runs, run)))),
    "archer.history": new RowTree(() => scanned().then(() => historyRows(runs))),
  };
  const views = Object.entries(trees).map(([id, tree]) => ({
    tree,
    view: window.createTreeView(id, { treeDataProvider: tree }),
  }));

  let pause: NodeJS.Timeout | undefined;
  let isDue = false;
  function redraw(): void {
    isDue = pause !== undefined;
    if (isDue) return;
    for (const { tree, view } of views) if (view.visible) tree.redraw().catch(showFailure);
    pause = setTimeout(() => {
      pause = undefined;
      if (isDue) redraw();
    }, REDRAW_PAUSE_MS);
  }

  // While the sidebar is hidden, nothing ticks and nothing is read.
  let ticker: NodeJS.Timeout | undefined;
  let ticks = 0;
  function tick(): void {
    if (ticks++ % TICKS_PER_SCAN === 0) runs.refresh().catch(() => {});
    redraw();
  }
  function followVisibility(): void {
    clearInterval(ticker);
    if (!views.some(({ view }) => view.visible)) return;
    ticker = setInterval(tick, TICK_MS);
    ticks = 0;
    tick();
  }

  let badge = 0;
  function update(): void {
    redraw();
    const value = runs.current().reduce((sum, { state }) => sum + (state?.questions.length ?? 0), 0);
    if (value !== badge) views[0]!.view.badge = { value, tooltip: plural(value, "open question") };
    badge = value;
  }

  followVisibility();
  return Disposable.from(
    ...views.flatMap(({ view }) => [view, view.onDidChangeVisibility(followVisibility)]),
    runs.onDidChange(update),
    new Disposable(() => clearInterval(ticker)),
  );
}

function historyRows(runs: Runs): Row[] {
  const current = new Set(runs.current());
  const past = runs.all().filter((run) => !current.has(run));
  const here = past.filter(({ isInWorkspace }) => isInWorkspace).map((run) => pastRunRow(runs, run));
  const elsewhere = past.filter(({ isInWorkspace }) => !isInWorkspace);
  if (elsewhere.length === 0) return here;
  const item = { label: "Other repositories", description: String(elsewhere.length), iconPath: new ThemeIcon("repo") };
  return [...here, { key: "elsewhere", item, children: () => elsewhere.map((run) => pastRunRow(runs, run)) }];
}
