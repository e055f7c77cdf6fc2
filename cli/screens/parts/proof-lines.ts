import {
  checkLabel,
  findingFate,
  findingPlace,
  isBlocking,
  oneLine,
  type Check,
  type Criterion,
  type Finding,
  type Proof,
} from "../../../core/protocol/index.ts";
import { theme, wrap } from "../kit/index.ts";
import { facts, mark, section } from "./marks.ts";

const CRITERION_MARKS = { met: "done", unmet: "failed", unverified: "unverified" } as const;

/** Checks, findings and criteria, each section after an empty line. */
export function proofLines({ checks, findings, criteria }: Proof, width: number): string[] {
  const openFirst = findings.toSorted((a, b) => Number(b.status === "open") - Number(a.status === "open"));
  return [
    ...section(
      "Checks",
      checks.flatMap((check) => checkLines(check, width)),
    ),
    ...section(
      "Findings",
      openFirst.flatMap((finding) => findingLines(finding, width)),
    ),
    ...section(
      "Criteria",
      criteria.flatMap((criterion) => criterionLines(criterion, width)),
    ),
  ];
}

function checkLines(check: Check, width: number): string[] {
  const red = check.brokenBy ? "failed" : "unverified";
  const sign = mark(check.status === "green" ? "done" : check.status === "red" ? red : "pending");
  const log = check.status === "red" ? check.last?.log : undefined;
  return entry(sign, oneLine(check.command), facts(checkLabel(check), log), width);
}

function findingLines(finding: Finding, width: number): string[] {
  const { id, severity, status, title, foundBy } = finding;
  const open = isBlocking(finding) ? theme.bad : theme.warning;
  const sign = status === "open" ? open("!") : mark(status === "fixed" ? "done" : "skipped");
  const fate = status === "open" ? `found by ${foundBy}` : findingFate(finding);
  const rank = (status === "open" ? open : theme.muted)(`${oneLine(id)} ${severity}`);
  return entry(sign, `${rank} ${oneLine(title)}`, facts(findingPlace(finding), fate), width);
}

function criterionLines({ id, text, status, evidence }: Criterion, width: number): string[] {
  const note = { met: evidence.join(", "), unmet: "not met", unverified: "" }[status];
  return entry(mark(CRITERION_MARKS[status]), `${theme.muted(id)} ${oneLine(text, 500)}`, note, width);
}

/** The note follows on the same line where it fits whole, and else starts its own. */
function entry(sign: string, text: string, note: string, width: number): string[] {
  if (!note) return wrap(text, width, `${sign} `);
  const muted = theme.muted(oneLine(note, 500));
  const together = wrap(`${text}  ${muted}`, width, `${sign} `);
  return together.length === 1 ? together : [...wrap(text, width, `${sign} `), ...wrap(muted, width, "  ")];
}
