import { basename } from "node:path";
import {
  formatCost,
  formatDate,
  formatDuration,
  isSettled,
  oneLine,
  OUTCOME_LABELS,
  printable,
  questionTitle,
  type Question,
  type RunSummary,
} from "../../core/protocol/index.ts";
import { isInWorktree, questionActions, runActions } from "../../webview/actions.ts";
import { QUESTION_LOOKS, statusLook } from "../../webview/looks.ts";
import type { LoadedRun, Runs, TrackedRun } from "../runs/runs.ts";
import { joined } from "../text.ts";
import { endingRows, proofRows } from "./proof-rows.ts";
import { iconOf, offering, onClick, unreadable, type Row } from "./rows.ts";
import { stepRow } from "./step-rows.ts";

export function currentRunRow(runs: Runs, run: TrackedRun): Row {
  const { status, outcome, steps, usage, clock } = run.summary;
  const progress = `${steps.filter(isSettled).length}/${steps.length}`;
  // A ticking time here would redraw the whole run each second.
  const [stand, time] = status === "running" ? [progress] : [OUTCOME_LABELS[outcome], formatDuration(clock.elapsedMs)];
  const description = joined(stand, time, formatCost(usage.cost), isInWorktree(run.summary) && "worktree");
  return { ...runRow(runs, run, description), isExpanded: true };
}

const pastRows = new WeakMap<RunSummary, Row>();

export function pastRunRow(runs: Runs, run: TrackedRun): Row {
  const { summary, isInWorkspace } = run;
  if (!pastRows.has(summary)) {
    const place = !isInWorkspace && basename(summary.repository.root);
    pastRows.set(
      summary,
      runRow(runs, run, joined(place, formatDate(summary.startedAt), formatCost(summary.usage.cost))),
    );
  }
  return pastRows.get(summary)!;
}

function runRow(runs: Runs, run: TrackedRun, description: string): Row {
  const { id, title, outcome, plan, repository } = run.summary;
  const target = { run: id };
  const item = {
    label: oneLine(title),
    description,
    tooltip: printable(
      `${title}\n${OUTCOME_LABELS[outcome]}: ${plan.pipeline} pipeline on ${repository.branch}\n${repository.directory}\n${id}`,
    ),
    iconPath: iconOf(statusLook(outcome, Boolean(run.state?.questions.length))),
    contextValue: offering("run", runActions(run.state ?? run.summary, Boolean(run.live))),
  };
  return { key: id, item, target, children: () => runs.load(id).then(partsOf, unreadable) };
}

function partsOf(run: LoadedRun): Row[] {
  const { state } = run;
  return [
    ...endingRows(state),
    ...state.questions.map((question) => questionRow(run, question)),
    ...state.steps.map((step) => stepRow(run, step)),
    ...proofRows(run),
  ];
}

function questionRow({ state, live }: LoadedRun, question: Question): Row {
  const target = { run: state.id, question: question.id };
  const title = questionTitle(question);
  const isPermission = question.kind === "permission";
  const item = {
    label: isPermission ? oneLine(question.action) : title,
    description: joined(isPermission && question.step, !live && "answer it where the run was started"),
    tooltip: isPermission ? printable(`${title}\n\n${question.action}\n\n${question.reason}`) : title,
    iconPath: iconOf(QUESTION_LOOKS[question.kind]),
    contextValue: offering(question.kind, questionActions(state, question, Boolean(live))),
    command: onClick(question.kind === "gate" ? "openChanges" : "showDashboard", target),
  };
  return { key: `question:${question.id}`, item, target };
}
