import { SEVERITIES, type Finding, type RunState, type Severity } from "../protocol/index.ts";

const LEVELS: Record<Severity, string> = { critical: "error", high: "error", medium: "warning", low: "note" };

/** SARIF 2.1.0. A fixed finding is left out, since readers take every result for a fault that is still there. */
export function renderSarif({ id, proof }: RunState): string {
  const rules = SEVERITIES.map((severity) => ({
    id: `archer/${severity}`,
    shortDescription: { text: `A reviewing agent's finding of ${severity} severity` },
    defaultConfiguration: { level: LEVELS[severity] },
  }));
  const run = {
    tool: { driver: { name: "Archer", rules } },
    results: proof.findings.filter(({ status }) => status !== "fixed").map(resultOf),
    properties: { run: id },
  };
  const log = { $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] };
  return `${JSON.stringify(log, undefined, 2)}\n`;
}

function resultOf({ id, severity, title, file, line, status, foundBy, dismissal }: Finding): object {
  // GitHub refuses a log with a result that has no place, so such a finding is about the root.
  // The round trip replaces half a surrogate pair, which no URI can hold.
  const uri = Buffer.from(file ?? ".")
    .toString()
    .split("/")
    .map(encodeURIComponent)
    .join("/");
  const region = line ? { startLine: line } : undefined;
  return {
    ruleId: `archer/${severity}`,
    level: LEVELS[severity],
    message: { text: title },
    locations: [{ physicalLocation: { artifactLocation: { uri, uriBaseId: "%SRCROOT%" }, region } }],
    suppressions: status === "dismissed" ? [{ kind: "external", status: "accepted", justification: dismissal }] : [],
    properties: { id, severity, status, foundBy },
  };
}
