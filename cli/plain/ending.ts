import { join } from "node:path";
import { runFolder, type Env } from "../../core/history.ts";
import {
  checkLabel,
  elapsed,
  findingLabel,
  formatCost,
  formatDuration,
  isResumable,
  listSome,
  losesFolder,
  oneLine,
  OUTCOME_LABELS,
  outcomeOf,
  shortCommit,
  TONES,
  uncommittedGroups,
  verdictOf,
  type RunState,
} from "../../core/protocol/index.ts";
import { columns, paint, print } from "./output.ts";

/** The verdict with its reasons, then each step and the proof. */
export function printRun(state: RunState): void {
  const now = Date.now();
  const outcome = outcomeOf(state);
  const verdict = verdictOf(state);
  const totals = `${formatDuration(elapsed(state.clock, now))}, ${formatCost(state.usage.cost)}`;
  print(
    `${paint(TONES[outcome], OUTCOME_LABELS[outcome])}: ${paint("strong", state.title)} ${paint("muted", `(${totals})`)}`,
  );
  print(...(verdict?.problems ?? []).map((reason) => paint("bad", `  ✗ ${reason}`)));
  print(...(verdict?.doubts ?? []).map((reason) => paint("warning", `  ? ${reason}`)));
  const rows = state.steps.map(({ name, status, clock, usage, commits, summary, startedAt }) => [
    `  ${name}`,
    status,
    startedAt === undefined ? "" : formatDuration(elapsed(clock, now)),
    usage.turns > 0 ? formatCost(usage.cost) : "",
    commits.map(({ id }) => shortCommit(id)).join(" "),
    oneLine(summary ?? "", 72),
  ]);
  print("", ...columns(rows), ...proofLines(state), ...uncommittedLines(state));
}

export function printNextSteps(state: RunState, env: Env): void {
  const { id, repository, steps, squashed } = state;
  const isFolderKept = !losesFolder(state);
  const canFinish = state.status === "completed" && !squashed && steps.some(({ commits }) => commits.length > 0);
  const rows = [
    repository.directory !== repository.root && ["Branch", repository.branch],
    isFolderKept && state.status !== "running" && ["Reports", join(runFolder(env, id), "SUMMARY.md")],
    isResumable(state) && ["Resume", `archer --resume ${id}`],
    isFolderKept && canFinish && ["Squash", `archer finish ${id}`],
  ];
  print("", ...columns(rows.filter((row) => row !== false)));
}

function proofLines({ proof: { checks, criteria, findings } }: RunState): string[] {
  const rows = [
    ...checks.map((check) => ["  check", `${check.command}: ${checkLabel(check)}`]),
    ...criteria.map(({ id, status, text, evidence }) => [
      `  ${status}`,
      `${id} ${oneLine(text, 80)}${evidence.length > 0 ? ` (${listSome(evidence, 2)})` : ""}`,
    ]),
    ...findings.map((finding) => [`  ${finding.status}`, findingLabel(finding)]),
  ];
  return rows.length > 0 ? ["", ...columns(rows)] : [];
}

function uncommittedLines(state: RunState): string[] {
  return uncommittedGroups(state).flatMap(({ label, files }) => ["", paint("warning", `${label}: ${listSome(files)}`)]);
}
