import { formatCost, OUTCOME_LABELS, outcomeOf, paragraphs, printable, type RunState } from "../protocol/index.ts";
import { blocksOf } from "./markdown.ts";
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

/** PR.md: what a reviewer who has not seen the run needs. `reports` are by step. */
export function renderPullRequest(state: RunState, prd: string, reports: Record<string, string>): string {
  const { proof } = state;
  const changed = state.steps.filter(({ status, commits }) => status === "done" && commits.length > 0);
  const mainReport = new Map(Object.entries(reports)).get(changed[0]?.name ?? "");
  const text = paragraphs(
    `# ${inline(state.title)}`,
    section("Why", openingOf(prd)),
    section(
      "What",
      paragraphs(
        bullets(changed.map(({ name, summary }) => `**${name}**: ${inline(summary ?? "changes")}`)),
        mainReport && `### From the report of ${changed[0]!.name}\n\n${embedded(mainReport, 3)}`,
      ),
    ),
    section(`Verdict: ${OUTCOME_LABELS[outcomeOf(state)]}`, verdictReasons(state) || "The run has not finished."),
    section("Acceptance criteria", criteriaTable(proof)),
    section("Checks", checksTable(proof, { withLogs: false }) || "None were run."),
    section("Open findings", findingsTable(proof.findings.filter(({ status }) => status === "open")) || "None."),
    section("Dismissed findings", findingsTable(proof.findings.filter(({ status }) => status === "dismissed"))),
    `Made with Archer, run ${code(state.id)}, at a model cost of ${formatCost(state.usage.cost)}.`,
  );
  return `${printable(text)}\n`;
}

/** The PRD's first paragraph of prose. */
function openingOf(prd: string): string {
  const tokens = blocksOf(prd.replace(/^---\n.*?\n---\n/s, ""));
  const start = tokens.findIndex(({ type, level }) => type === "paragraph_open" && level === 0);
  return start < 0 ? "" : inline(tokens[start + 1]!.content);
}
