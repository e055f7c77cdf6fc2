import {
  checkLabel,
  findingFate,
  findingPlace,
  listSome,
  oneLine,
  SEVERITIES,
  verdictOf,
  type Finding,
  type Proof,
  type RunState,
} from "../protocol/index.ts";

export function section(title: string, body: string): string {
  return body && `## ${title}\n\n${body}`;
}

export function bullets(items: readonly string[]): string {
  return items.map((item) => `- ${item}`).join("\n");
}

/** Foreign text on one line. Its code spans stay; outside them it can open no tag, link or image. */
export function inline(text: string): string {
  return oneLine(text, 1000).replaceAll(/`[^`]+`(?!`)|[<[`\\]/g, (match) => (match.length > 1 ? match : `\\${match}`));
}

export function code(text: string): string {
  const line = oneLine(text, 1000);
  const fence = "`".repeat(Math.max(0, ...(line.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  return fence.length > 1 ? `${fence} ${line} ${fence}` : `\`${line}\``;
}

export function table(header: readonly string[], rows: readonly string[][]): string {
  if (rows.length === 0) return "";
  const lines = [header, header.map(() => "---"), ...rows];
  return lines.map((cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`).join("\n");
}

export function verdictReasons(state: RunState): string {
  const verdict = verdictOf(state);
  if (!verdict) return "";
  if (verdict.kind !== "done") return bullets([...verdict.problems, ...verdict.doubts].map(inline));
  const criteria = state.proof.criteria.length > 0 ? ", every criterion is met with evidence," : "";
  return `Every check passes${criteria} and no critical or high finding is open.`;
}

export function checksTable({ checks }: Proof, { withLogs }: { withLogs: boolean }): string {
  const rows = checks.map((check) => {
    const log = withLogs && check.status === "red" && check.last ? `; output in ${code(check.last.log)}` : "";
    const edits = listSome(check.userEdits.map(code), 5);
    return [code(check.command), `${checkLabel(check)}${edits && `, with your uncommitted edits to ${edits}`}${log}`];
  });
  return table(["Check", "Result"], rows);
}

export function criteriaTable({ criteria }: Proof): string {
  const rows = criteria.map(({ id, text, status, evidence }) => [
    id,
    inline(text),
    status,
    evidence.map(code).join(", "),
  ]);
  return table(["Id", "Criterion", "Status", "Evidence"], rows);
}

export function findingsTable(findings: readonly Finding[]): string {
  const rank = ({ status, severity }: Finding): number =>
    (status === "open" ? 0 : SEVERITIES.length) + SEVERITIES.indexOf(severity);
  const rows = findings
    .toSorted((a, b) => rank(a) - rank(b))
    .map((finding) => {
      const { id, severity, title, foundBy } = finding;
      const place = findingPlace(finding);
      return [id, severity, inline(title), place ? code(place) : "", foundBy, inline(findingFate(finding))];
    });
  return table(["Id", "Severity", "Finding", "Where", "Found by", "Status"], rows);
}
