import { commands, Disposable, TabInputText, TabInputTextDiff, TabInputWebview, window } from "vscode";
import { oneLine, type RunState } from "../../core/protocol/index.ts";
import { runActions } from "../../webview/actions.ts";
import type { Runs } from "../runs/runs.ts";
import { gateOf } from "./gate.ts";
import { revisionOf } from "./revisions.ts";

export function changesTitle({ id, title }: RunState, step = "Changes"): string {
  return `${step}: ${oneLine(title, 30)} · ${id.slice(-4)}`;
}

/** The run whose changes the active editor shows. */
export function activeReviewRun(runs: Runs): string | undefined {
  const { input, label = "" } = window.tabGroups.activeTabGroup.activeTab ?? {};
  if (input instanceof TabInputTextDiff) return revisionOf(input.modified)?.run;
  if (input instanceof TabInputText) return revisionOf(input.uri)?.run;
  if (input instanceof TabInputWebview) return undefined;
  // The stable API tells nothing of a multi-file diff tab but its label, to which the editor adds a count in its language.
  const [, end] = /.* · (\w{4})\b/.exec(label) ?? [];
  return end && runs.all().find(({ id, state }) => state && id.endsWith(end))?.id;
}

/** Puts Approve and Request Changes into the title bar of a run's diff, when they apply. */
export function trackActiveReview(runs: Runs): Disposable {
  let shown = "";
  function update(): void {
    const { state, live } = runs.get(activeReviewRun(runs) ?? "") ?? {};
    const stage = gateOf(live?.state)
      ? "gate"
      : state && runActions(state, false).includes("requestChanges")
        ? "ended"
        : "";
    if (stage !== shown) void commands.executeCommand("setContext", "archer.review", (shown = stage));
  }
  const { tabGroups } = window;
  return Disposable.from(
    runs.onDidChange(update),
    tabGroups.onDidChangeTabs(update),
    tabGroups.onDidChangeTabGroups(update),
  );
}
