import { ThemeIcon } from "vscode";
import {
  checkLabel,
  findingPlace,
  findingStatus,
  oneLine,
  OUTCOME_LABELS,
  printable,
  proofTallies,
  shortCommit,
  UNCOMMITTED_LABELS,
  verdictOf,
  type Check,
  type Criterion,
  type Finding,
  type RunState,
} from "../../core/protocol/index.ts";
import { findingActions, verdictActions } from "../../webview/actions.ts";
import { checkLook, criterionLook, findingLook, statusLook } from "../../webview/looks.ts";
import { placeOf } from "../../webview/places.ts";
import { problemText } from "../failures.ts";
import type { LoadedRun } from "../runs/runs.ts";
import { joined } from "../text.ts";
import { uncommittedRow } from "./file-rows.ts";
import { iconOf, offering, onClick, type Row } from "./rows.ts";

/** The verdict with its reasons, or why the run stopped. */
export function endingRows(state: RunState): Row[] {
  const { id, problem, squashed } = state;
  const target = { run: id };
  if (problem) {
    const [label, tooltip] = [oneLine(problem.message), printable(problemText(problem))];
    const item = { label, tooltip, iconPath: iconOf(statusLook("failed")), command: onClick("mend", target) };
    return [{ key: "problem", item }];
  }
  const verdict = verdictOf(state);
  if (!verdict) return [];
  const reasons = [...verdict.problems, ...verdict.doubts].map((reason, index) => ({
    key: String(index),
    item: {
      label: oneLine(reason.replaceAll("`", "")),
      tooltip: printable(reason),
      iconPath: iconOf({ icon: "circle-small-filled", tone: index < verdict.problems.length ? "bad" : "warning" }),
    },
  }));
  const item = {
    label: `Verdict: ${OUTCOME_LABELS[verdict.kind]}`,
    description: squashed && `finished as ${shortCommit(squashed)}`,
    iconPath: iconOf({ ...statusLook(verdict.kind), icon: "law" }),
    contextValue: offering("verdict", verdictActions(state)),
    command: onClick("openSummary", target),
  };
  return [{ key: "verdict", item, target, isExpanded: true, children: reasons.length > 0 ? () => reasons : undefined }];
}

export function proofRows(run: LoadedRun): Row[] {
  const { id, proof, uncommitted } = run.state;
  const tallies = proofTallies(proof);
  const files = Object.entries(uncommitted);
  return [
    ...group("Checks", "beaker", tallies.checks, proof.checks, (check) => checkRow(id, check)),
    ...group("Findings", "bug", tallies.findings, proof.findings, (finding) => findingRow(run, finding)),
    ...group("Criteria", "checklist", tallies.criteria, proof.criteria, (criterion) => criterionRow(id, criterion)),
    ...group("Not committed", "files", String(files.length), files, ([file, reason]) =>
      uncommittedRow(file, UNCOMMITTED_LABELS[reason], { run: id }),
    ),
  ];
}

function group<T>(label: string, icon: string, description: string, members: T[], rowOf: (member: T) => Row): Row[] {
  const item = { label, description, iconPath: new ThemeIcon(icon) };
  return members.length > 0 ? [{ key: label, item, children: () => members.map(rowOf) }] : [];
}

function checkRow(run: string, check: Check): Row {
  const item = {
    label: oneLine(check.command),
    description: checkLabel(check),
    iconPath: iconOf(checkLook(check)),
    command: check.last && onClick("openCheckLog", { run, check: check.command }),
  };
  return { key: check.command, item };
}

function findingRow({ state, live }: LoadedRun, finding: Finding): Row {
  const { id, title, file, line, foundBy } = finding;
  const target = { run: state.id, finding: id };
  const description = oneLine(joined(findingStatus(finding), findingPlace(finding)));
  const item = {
    label: `${id} ${oneLine(title)}`,
    description,
    tooltip: printable(`${title}\n${description}`),
    iconPath: iconOf(findingLook(finding)),
    contextValue: offering("finding", findingActions(state, finding, Boolean(live))),
    command: file
      ? onClick("openFile", { ...target, file, line })
      : onClick("openReport", { ...target, step: foundBy }),
  };
  return { key: id, item, target };
}

function criterionRow(run: string, criterion: Criterion): Row {
  const { id, text, status, evidence } = criterion;
  const item = {
    label: `${id} ${oneLine(text)}`,
    description: status,
    tooltip: printable(`${text}\n${status}`),
    iconPath: iconOf(criterionLook(criterion)),
  };
  const rows = [...new Set(evidence)].map((place) => {
    const command = onClick("openFile", { run, file: place, ...placeOf(place) });
    return { key: place, item: { label: oneLine(place), iconPath: new ThemeIcon("go-to-file"), command } };
  });
  return { key: id, item, children: rows.length > 0 ? () => rows : undefined };
}
