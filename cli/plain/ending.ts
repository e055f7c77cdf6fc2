import { join } from "node:path";
import { runFolder, type Env } from "../../core/history.ts";
import {
  checkLabel,
  elapsed,
  findingLabel,
  formatCost,
  formatDuration,
  isBlocking,
  isResumable,
  keptWorkLabel,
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
  type Tone,
} from "../../core/protocol/index.ts";
import { EXIT } from "../exit-codes.ts";
import { columns, paint, print } from "./output.ts";

type Row = [tone: Tone, status: string, text: string];

/** The verdict with its reasons, then each step and the proof. */
export function printRun(state: RunState, env: Env): void {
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
  const kept = state.steps.flatMap((step) => keptWorkLabel(step) ?? []).map((label) => paint("plain", label));
  // The checks have not seen unfinished work, so what they said before it would mislead.
  print(
    "",
    ...columns(rows),
    ...(kept.length > 0 ? ["", ...kept] : proofLines(state, env)),
    ...uncommittedLines(state),
  );
}

export function printNextSteps(state: RunState, env: Env): void {
  const { id, repository, steps, squashed } = state;
  const isFolderKept = !losesFolder(state);
  const canFinish = state.status === "completed" && !squashed && steps.some(({ commits }) => commits.length > 0);
  const blocking = state.status === "completed" && state.proof.findings.find(isBlocking);
  const rows = [
    repository.directory !== repository.root && ["Branch", repository.branch],
    repository.directory !== repository.root && isFolderKept && ["Worktree", repository.directory],
    isFolderKept && state.status !== "running" && ["Reports", join(runFolder(env, id), "SUMMARY.md")],
    isResumable(state) && ["Resume", `archer --resume ${id}`],
    blocking && ["Dismiss", `archer dismiss ${id} ${blocking.id} --reason "…"`],
    isFolderKept && canFinish && ["Squash", `archer finish ${id}`],
  ];
  print("", ...columns(rows.filter((row) => Array.isArray(row))));
}

/** A run that was told twice to stop. */
export function exitAtOnce({ id }: RunState): never {
  // Listeners run in order, so a screen's own has given the terminal back by then.
  process.once("exit", () => process.stderr.write(`\nExited at once. To go on: archer --resume ${id}\n`));
  process.exit(EXIT.interrupted);
}

export function proofLines(state: RunState, env: Env): string[] {
  const { checks, criteria, findings } = state.proof;
  const rows = [
    ...checks.flatMap((check): Row[] => [
      [check.status === "red" ? "bad" : "plain", "check", `${check.command}: ${checkLabel(check)}`],
      ...(check.status === "red" && check.last && !losesFolder(state)
        ? [["muted", "", join(runFolder(env, state.id), check.last.log)] satisfies Row]
        : []),
    ]),
    ...criteria.map(({ id, status, text, evidence }): Row => [
      status === "unmet" ? "bad" : "plain",
      status,
      `${id} ${oneLine(text, 80)}${evidence.length > 0 ? ` (${listSome(evidence, 2)})` : ""}`,
    ]),
    ...findings.map((finding): Row => [isBlocking(finding) ? "bad" : "plain", finding.status, findingLabel(finding)]),
  ];
  const lines = columns(rows.map(([, status, text]) => [`  ${status}`, text]));
  return rows.length > 0 ? ["", ...lines.map((line, index) => paint(rows[index]![0], line))] : [];
}

function uncommittedLines(state: RunState): string[] {
  return uncommittedGroups(state).flatMap(({ label, files }) => ["", paint("warning", `${label}: ${listSome(files)}`)]);
}
