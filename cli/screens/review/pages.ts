import { readDiff, readSummary, type Env } from "../../../core/history.ts";
import {
  changeRange,
  elapsed,
  formatDuration,
  keptWorkLabel,
  oneLine,
  shortCommit,
  stepRange,
  uncommittedGroups,
  type CommitRange,
  type RunState,
  type StepState,
} from "../../../core/protocol/index.ts";
import { reportText } from "../../report-text.ts";
import { theme, wrap } from "../kit/index.ts";
import { facts, mark, section } from "../parts/marks.ts";
import { proofLines } from "../parts/proof-lines.ts";
import { fileLine, problemLines, usageLabel } from "../parts/step-lines.ts";
import { diffLines } from "./diff.ts";
import type { Source } from "./document.ts";
import { markdownLines } from "./markdown.ts";

/** One tab of the step browser: what the state says, then a text from the run folder or from git. */
export interface Page {
  name: string;
  head?(width: number): string[];
  source?: Source;
}

export function runPages(env: Env, state: RunState): Page[] {
  const summary: Source = {
    key: `summary ${state.status === "running" || state.sequence}`,
    read: () => readSummary(env, state.id),
    draw: markdownLines,
    whenEmpty: "There is no summary yet.",
  };
  return [
    { name: "Proof", head: (width) => overview(state, width) },
    { name: "Diff", source: diffSource(env, state, changeRange(state)) },
    { name: "Summary", source: summary },
  ];
}

export function stepPages(env: Env, state: RunState, step: StepState): Page[] {
  const report: Source = {
    key: `report ${step.name} ${step.attempt} ${step.status}`,
    read: async () => (step.hasReport ? reportText(env, state, step.name) : undefined),
    draw: markdownLines,
    whenEmpty: step.summary ? oneLine(step.summary) : "There is no report.",
  };
  const files = step.commits.flatMap((commit) => commit.files);
  return [
    { name: "Report", head: (width) => [...outcomeLines(step, width), ""], source: report },
    { name: "Diff", head: () => files.map(fileLine), source: diffSource(env, state, stepRange(step)) },
  ];
}

function diffSource(env: Env, state: RunState, range: CommitRange | undefined): Source {
  return {
    key: `diff ${range?.from} ${range?.to}`,
    read: async () => range && readDiff(env, state, range),
    draw: diffLines,
    whenEmpty: "Nothing was committed.",
  };
}

function outcomeLines(step: StepState, width: number): string[] {
  const kept = keptWorkLabel(step);
  const time = step.startedAt !== undefined && formatDuration(elapsed(step.clock, Date.now()));
  return [
    ...wrap(facts(step.status, time, step.model && oneLine(step.model)), width, `${mark(step.status)} `),
    ...(step.session ? [`  ${theme.muted(usageLabel(step.usage))}`] : []),
    ...step.commits.flatMap((commit) => wrap(commitLabel(commit), width, "  ")),
    ...(step.problem ? ["", ...problemLines(step.problem, width)] : []),
    ...(kept ? ["", ...wrap(oneLine(kept, 2000), width)] : []),
  ];
}

function commitLabel({ id, subject }: { id: string; subject: string }): string {
  return `${theme.warning(shortCommit(id))} ${oneLine(subject)}`;
}

function overview(state: RunState, width: number): string[] {
  const uncommitted = uncommittedGroups(state).flatMap(({ label, files }) => [
    "",
    ...wrap(theme.bold(label), width),
    ...files.map((path) => `  ${oneLine(path)}`),
  ]);
  const commits = state.squashed ? [] : state.steps.flatMap((step) => step.commits.map(commitLabel));
  const all = [...proofLines(state.proof, width), ...uncommitted, ...section("Commits", commits)].slice(1);
  return all.length > 0 ? all : [theme.muted("No checks, findings, criteria or commits.")];
}
