import { createRequire } from "node:module";
import { expect, test } from "vitest";
import { renderPullRequest, renderSarif, renderSummary } from "../../core/proof/index.ts";
import { initialState, reduce } from "../../core/protocol/index.ts";

const finding = { severity: "high", status: "open" };
const findings = [
  { ...finding, id: "F1", title: "Fixed one", status: "fixed" },
  { ...finding, id: "F2", title: "Shows <img> in `a|b`", file: "文档/a [1].ts", line: 3 },
  { ...finding, id: "F3", title: "Dismissed one", severity: "medium", file: "b.ts" },
  { ...finding, id: "F4", title: "Has no place", severity: "low" },
];
const file = { path: "a.ts", status: "added", binary: false, additions: 2, deletions: 0 };
const round = (step, passed) => ({
  type: "checks.ran",
  round: { step, tree: "t", userEdits: [], results: [{ command: "npm test", passed, log: "checks/1.log" }] },
});
const reports = { build: "# Add search\n\n## Choices\nNone.\u001b[2J\n\n```archer\n{}\n```\n```js\nleft open" };

function stateEnding(ending) {
  const steps = ["build", "later"].map((name) => ({ kind: "agent", name, agent: "implementer" }));
  const started = { id: "run-1", title: "Search", plan: { pipeline: "p", steps }, repository: { branch: "feature" } };
  const criteria = [{ id: "AC1", status: "met", evidence: ["a.ts:1"] }];
  return [
    round(undefined, true),
    { type: "step.started", step: "build" },
    { type: "review.recorded", review: { step: "build", block: "given", findings, criteria } },
    { type: "finding.dismissed", finding: "F3", reason: "By design" },
    round("build", false),
    { type: "files.uncommitted", reason: "user", files: ["mine.txt"] },
    {
      type: "step.finished",
      step: "build",
      summary: "Add search",
      commit: { id: "abcdef0123", subject: "s", files: [file] },
    },
    { type: "run.ended", ...ending },
  ].reduce(
    (state, event) => reduce(state, { ...event, at: 1000 }),
    initialState({ type: "run.started", at: 0, ...started, checks: ["npm test"], criteria: ["Finds a book"] }),
  );
}

const completed = stateEnding({ status: "completed" });

test("the SARIF log is valid and holds what is not fixed", () => {
  // The schema is draft 4, which the validator that comes with it reads.
  const require = createRequire(createRequire(import.meta.url).resolve("@microsoft/jest-sarif"));
  const ajv = new (require("ajv"))({ schemaId: "auto" }).addMetaSchema(
    require("ajv/lib/refs/json-schema-draft-04.json"),
  );
  const validate = ajv.compile(require("./schemas/sarif-2.1.0-rtm.5.json"));
  const log = JSON.parse(renderSarif(completed));

  expect(validate(log) || validate.errors).toBe(true);
  expect(validate({ ...log, runs: [{ ...log.runs[0], results: [{ level: "high" }] }] })).toBe(false);
  const place = { artifactLocation: { uri: "%E6%96%87%E6%A1%A3/a%20%5B1%5D.ts" }, region: { startLine: 3 } };
  expect(log.runs[0].results).toMatchObject([
    { level: "error", locations: [{ physicalLocation: place }], suppressions: [] },
    { level: "warning", suppressions: [{ justification: "By design" }] },
    { level: "note", locations: [{ physicalLocation: { artifactLocation: { uri: "." } } }] },
  ]);
});

test("the summary leads with the verdict and its reasons", () => {
  const summary = renderSummary(completed, reports);
  expect(summary).toMatch(/^# Needs attention: Search\n\n- `npm test` fails, broken by build\n- Open finding F2/);
  expect(summary.match(/^#{2,} .*/gm)).toEqual([
    "## Checks",
    "## Acceptance criteria",
    "## Findings",
    "## Uncommitted files",
    "## Steps",
    "### build: Add search",
    "#### Choices",
    "### later",
  ]);
  expect(summary).toContain("| F2 | high | Shows \\<img> in `a\\|b` | `文档/a [1].ts:3` | build | open |");
  expect(summary).toContain("None.␛[2J\n\n```js\nleft open\n```\n\n### later");
  expect(summary).toContain("checks/1.log");
});

test("the summary of a stopped run leads with the problem and how to go on", () => {
  const failed = stateEnding({ status: "failed", problem: { code: "hook", message: "It broke", cure: "Mend it." } });
  expect(renderSummary(failed, {})).toMatch(/^# Failed: Search\s+It broke\s+Mend it.\s+.*archer --resume run-1/);
});

test("the pull request says what and why, with the proof and the cost", () => {
  const text = renderPullRequest(completed, "---\nowner: me\n---\n# Search\n\nLists are long.\n\nMore.", reports);
  expect(text).toMatch(/## Why\n\nLists are long.\n\n## What\n\n- \*\*build\*\*: Add search/);
  expect(text).toContain("| AC1 | Finds a book | met | `a.ts:1` |");
  expect(text).toMatch(/Needs attention.*broken by build.*## Open findings.*F2.*By design.*\$0\.00/s);
  expect(text).not.toContain("Fixed one");
});

test("the pull request's reason is the PRD's, not its byline or its title again", () => {
  const prd = "# Search\n\nOwner: Books team\n\n## 1. Problem\n\nNobody finds a book.";
  expect(renderPullRequest(completed, prd, {})).toContain("## Why\n\nNobody finds a book.");
  expect(renderPullRequest(completed, completed.title, {})).not.toContain("## Why");
});
