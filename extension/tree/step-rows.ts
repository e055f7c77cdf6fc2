import { ThemeIcon } from "vscode";
import {
  activityLabel,
  changesLabel,
  commitHeadline,
  elapsed,
  formatCost,
  formatDuration,
  oneLine,
  printable,
  shortCommit,
  type StepCommit,
  type StepState,
} from "../../core/protocol/index.ts";
import { stepActions } from "../../webview/actions.ts";
import { statusLook } from "../../webview/looks.ts";
import type { Target } from "../../webview/messages.ts";
import type { LoadedRun } from "../runs/runs.ts";
import { joined } from "../text.ts";
import { fileRows, uncommittedRow } from "./file-rows.ts";
import { iconOf, offering, onClick, type Row } from "./rows.ts";

export function stepRow(run: LoadedRun, step: StepState): Row {
  const { state, live } = run;
  const { name, status, usage, summary, problem } = step;
  const target = { run: state.id, step: name };
  const now = Date.now();
  const spent = [step.startedAt && formatDuration(elapsed(step.clock, now)), usage.turns && formatCost(usage.cost)];
  const activity = status === "running" && activityLabel(step, state.questions, now);
  const isWaiting = state.questions.some((question) => question.step === name);
  const item = {
    label: name,
    description:
      status === "running"
        ? joined(...spent, activity)
        : joined(!["done", "pending"].includes(status) && status, ...spent),
    tooltip: printable([joined(name, status, step.model), problem?.message ?? summary].filter(Boolean).join("\n")),
    iconPath: iconOf(statusLook(status, isWaiting)),
    contextValue: offering("step", stepActions(state, step, Boolean(live))),
  };
  const hasParts = step.hasReport || step.commits.length > 0 || step.written.length > 0;
  return { key: `step:${name}`, item, target, children: hasParts ? () => partsOf(run, step, target) : undefined };
}

function partsOf(run: LoadedRun, { hasReport, summary, commits, written }: StepState, target: Target): Row[] {
  const command = onClick("openReport", target);
  const report = { label: "Report", description: oneLine(summary ?? ""), iconPath: new ThemeIcon("book"), command };
  return [
    ...(hasReport ? [{ key: "report", item: report }] : []),
    ...(commits.length === 1
      ? fileRows(run, commits[0]!, target)
      : commits.map((commit) => commitRow(run, commit, target))),
    ...written.map((file) => uncommittedRow(file, "not committed yet", target)),
  ];
}

function commitRow(run: LoadedRun, commit: StepCommit, step: Target): Row {
  const item = {
    label: oneLine(commitHeadline(commit.subject)),
    description: joined(shortCommit(commit.id), changesLabel(commit.files)),
    iconPath: new ThemeIcon("git-commit"),
    contextValue: offering("commit", ["openChanges"]),
  };
  const target = { ...step, commit: commit.id };
  return { key: commit.id, item, target, isExpanded: true, children: () => fileRows(run, commit, step) };
}
