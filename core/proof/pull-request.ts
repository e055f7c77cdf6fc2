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

const REASON_TITLE = /^[\W\d]*(why|problem( statement)?|motivation|background|context)\W*$/i;

/** PR.md: what a reviewer who has not seen the run needs. `reports` are by step. */
export function renderPullRequest(state: RunState, prd: string, reports: Record<string, string>): string {
  const { proof } = state;
  const changed = state.steps.filter(({ status, commits }) => status === "done" && commits.length > 0);
  const mainReport = new Map(Object.entries(reports)).get(changed[0]?.name ?? "");
  const reason = reasonIn(prd);
  const text = paragraphs(
    `# ${inline(state.title)}`,
    section("Why", reason === inline(state.title) ? "" : reason),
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

/** The PRD's first paragraph of prose: under a heading that gives the reason, if it has one. */
function reasonIn(prd: string): string {
  const tokens = blocksOf(prd.replace(/^---\n.*?\n---\n/s, ""));
  const prose = tokens.flatMap(({ type, level }, index) =>
    type === "paragraph_open" && level === 0
      ? {
          text: tokens[index + 1]!.content,
          title: tokens[index - 1]?.type === "heading_close" ? tokens[index - 2]!.content : "",
        }
      : [],
  );
  return inline((prose.find(({ title }) => REASON_TITLE.test(title)) ?? prose[0])?.text ?? "");
}
