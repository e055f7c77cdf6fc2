import {
  changesLabel,
  elapsed,
  formatCost,
  formatDuration,
  formatTokens,
  isResumable,
  keptWorkLabel,
  listSome,
  OUTCOME_LABELS,
  outcomeOf,
  paragraphs,
  printable,
  shortCommit,
  totalTokens,
  uncommittedGroups,
  type Problem,
  type RunState,
  type StepState,
} from "../protocol/index.ts";
import { embedded } from "./report.ts";
import {
  bullets,
  checksTable,
  code,
  criteriaTable,
  findingsTable,
  inline,
  section,
  verdictReasons,
} from "./sections.ts";

/** SUMMARY.md, for a run in any status. `reports` are by step. */
export function renderSummary(state: RunState, reports: Record<string, string>): string {
  const { proof, problem } = state;
  const reportOf = new Map(Object.entries(reports));
  const summary = paragraphs(
    `# ${OUTCOME_LABELS[outcomeOf(state)]}: ${inline(state.title)}`,
    verdictReasons(state),
    problem && problemText(problem),
    isResumable(state) && `To go on: ${code(`archer --resume ${state.id}`)}`,
    runFacts(state),
    section("Checks", checksTable(proof, { withLogs: true })),
    section("Acceptance criteria", criteriaTable(proof)),
    section("Findings", findingsTable(proof.findings)),
    section("Uncommitted files", uncommittedFiles(state)),
    section("Steps", paragraphs(...state.steps.map((step) => stepText(step, reportOf.get(step.name), state)))),
  );
  return `${printable(summary)}\n`;
}

/** Indented, since it may quote a hook's or a provider's output. */
function problemText({ message, cure }: Problem): string {
  return paragraphs(message.trim().replaceAll(/^/gm, "    "), cure && inline(cure));
}

function runFacts({ id, plan, repository, clock, updatedAt, usage, squashed }: RunState): string {
  return [
    `Run ${code(id)}`,
    `pipeline ${code(plan.pipeline)}`,
    `branch ${code(repository.branch)}`,
    formatDuration(elapsed(clock, updatedAt)),
    formatCost(usage.cost),
    `${formatTokens(totalTokens(usage))} tokens`,
    ...(squashed ? [`squashed into ${code(shortCommit(squashed))}`] : []),
  ].join(" · ");
}

function uncommittedFiles(state: RunState): string {
  const groups = uncommittedGroups(state).map(({ label, files }) => `${label}: ${listSome(files.map(code), 50)}`);
  return bullets(groups);
}

function stepText(step: StepState, report: string | undefined, state: RunState): string {
  const facts = [
    step.status,
    step.startedAt !== undefined && formatDuration(elapsed(step.clock, state.updatedAt)),
    step.usage.turns > 0 && formatCost(step.usage.cost),
    step.model && code(step.model),
    ...step.commits.map(({ id, files }) => `${code(shortCommit(id))} (${changesLabel(files)})`),
    step.status === "done" && step.commits.length === 0 && "no change",
  ];
  return paragraphs(
    `### ${step.name}${step.summary ? `: ${inline(step.summary)}` : ""}`,
    facts.filter(Boolean).join(" · "),
    step.problem && step.problem.message !== state.problem?.message && problemText(step.problem),
    inline(keptWorkLabel(step) ?? ""),
    report && embedded(report, 3),
  );
}
