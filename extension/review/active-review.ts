import { commands, Disposable, TabInputText, TabInputTextDiff, window } from "vscode";
import { oneLine, type RunState } from "../../core/protocol/index.ts";
import { runActions } from "../../webview/actions.ts";
import type { Runs } from "../runs/runs.ts";
import { revisionOf } from "./revisions.ts";

// The stable API tells nothing of a multi-file diff tab but its label.
const runsByTitle = new Map<string, string>();

export function changesTitle({ id, title }: RunState, step = "Changes"): string {
  const label = `${step}: ${oneLine(title, 30)} · ${id.slice(-4)}`;
  runsByTitle.set(label, id);
  return label;
}

/** The run whose changes the active editor shows. */
export function activeReviewRun(): string | undefined {
  const { input, label = "" } = window.tabGroups.activeTabGroup.activeTab ?? {};
  if (input instanceof TabInputTextDiff) return revisionOf(input.modified)?.run;
  if (input instanceof TabInputText) return revisionOf(input.uri)?.run;
  return [...runsByTitle].find(([title]) => label.startsWith(title))?.[1];
}

/** Puts Approve and Request Changes into the title bar of a run's diff, when they apply. */
export function trackActiveReview(runs: Runs): Disposable {
  let shown = "";
  function update(): void {
    const { state, live } = runs.get(activeReviewRun() ?? "") ?? {};
    const isAtGate = live && state?.questions.some(({ kind }) => kind === "gate");
    const stage = isAtGate ? "gate" : state && runActions(state, false).includes("requestChanges") ? "ended" : "";
    if (stage !== shown) void commands.executeCommand("setContext", "archer.review", (shown = stage));
  }
  const { tabGroups } = window;
  return Disposable.from(
    runs.onDidChange(update),
    tabGroups.onDidChangeTabs(update),
    tabGroups.onDidChangeTabGroups(update),
  );
}
