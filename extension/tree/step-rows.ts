import { posix } from "node:path";
import { ThemeIcon } from "vscode";
import {
  activityLabel,
  changesLabel,
  elapsed,
  formatCost,
  formatDuration,
  oneLine,
  printable,
  shortCommit,
  type FileChange,
  type StepCommit,
  type StepState,
} from "../../core/protocol/index.ts";
import { stepActions } from "../../webview/actions.ts";
import { statusLook } from "../../webview/looks.ts";
import type { Target } from "../../webview/messages.ts";
import { changeUri } from "../review/revisions.ts";
import type { LoadedRun } from "../runs/runs.ts";
import { joined } from "../text.ts";
import { iconOf, offering, onClick, type Row } from "./rows.ts";

export function stepRow({ state, live }: LoadedRun, step: StepState): Row {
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
  return { key: `step:${name}`, item, target, children: hasParts ? () => partsOf(step, target) : undefined };
}

function partsOf({ hasReport, summary, commits, written }: StepState, target: Target): Row[] {
  const command = onClick("openReport", target);
  const report = { label: "Report", description: oneLine(summary ?? ""), iconPath: new ThemeIcon("book"), command };
  return [
    ...(hasReport ? [{ key: "report", item: report }] : []),
    ...(commits.length === 1 ? fileRows(commits[0]!, target) : commits.map((commit) => commitRow(commit, target))),
    ...written.map((file) => uncommittedRow(file, "not committed yet", target)),
  ];
}

function commitRow(commit: StepCommit, step: Target): Row {
  const item = {
    label: oneLine(commit.subject),
    description: joined(shortCommit(commit.id), changesLabel(commit.files)),
    iconPath: new ThemeIcon("git-commit"),
    contextValue: offering("commit", ["openChanges"]),
  };
  const target = { ...step, commit: commit.id };
  return { key: commit.id, item, target, isExpanded: true, children: () => fileRows(commit, step) };
}

// A commit may hold thousands of files, and never changes.
const rowsOfCommits = new WeakMap<StepCommit, Row[]>();

function fileRows(commit: StepCommit, step: Target): Row[] {
  if (!rowsOfCommits.has(commit))
    rowsOfCommits.set(
      commit,
      commit.files.map((file) => fileRow(file, { ...step, commit: commit.id, file: file.path })),
    );
  return rowsOfCommits.get(commit)!;
}

function fileRow(file: FileChange, target: Target): Row {
  const { path, oldPath, status, binary, additions, deletions } = file;
  const item = {
    label: oneLine(posix.basename(path)),
    description: joined(folderOf(path), binary ? "binary" : `+${additions} −${deletions}`),
    tooltip: printable(oldPath ? `${path}, renamed from ${oldPath}` : `${path}, ${status}`),
    resourceUri: changeUri(file),
    iconPath: ThemeIcon.File,
    contextValue: offering("file", status === "deleted" ? ["revertFile"] : ["openFile", "revertFile"]),
    command: onClick("openFileChange", target),
  };
  return { key: `file:${path}`, item, target };
}

export function uncommittedRow(file: string, why: string, parent: Target): Row {
  const item = {
    label: oneLine(posix.basename(file)),
    description: joined(folderOf(file), why),
    iconPath: new ThemeIcon("edit"),
    command: onClick("openFile", { ...parent, file }),
  };
  return { key: `uncommitted:${file}`, item };
}

function folderOf(path: string): string | false {
  return path.includes("/") && oneLine(posix.dirname(path));
}
