import { symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { headlineOf, reviewOf } from "../../core/proof/index.ts";
import { SEVERITIES } from "../../core/protocol/index.ts";
import { emptyProof, withReviews } from "../../core/protocol/reduce-proof.ts";
import { folderWith } from "./folder.ts";

const fenced = (source) => `# Report\n\n\`\`\`archer\n${source}\n\`\`\`\n`;
const xss = { id: "F1", severity: "high", title: "XSS in the search box", file: "a.js", line: 1, status: "open" };
const typo = { id: "F1", severity: "low", title: "Typo in a label", file: "a.js", line: 1, status: "fixed" };

function startRun(root = "/nowhere") {
  const run = {
    proof: emptyProof([], ["one", "two"]),
    answer(step, text) {
      const result = reviewOf(text, { step, root, proof: run.proof });
      run.proof = withReviews(run.proof, [...run.proof.reviews, result.review]);
      return result;
    },
    report: (step, ...findings) => run.answer(step, fenced(JSON.stringify({ findings }))),
    findings: () => run.proof.findings.map(({ id, severity, status }) => `${id} ${severity} ${status}`),
  };
  return run;
}

describe("the block", () => {
  test.each([
    fenced(`{"Findings": [{"ID": "f1", "Severity": " HIGH", "title": "T", "line": "3", "file": "./a.js"}]}`),
    fenced(`{findings: [{'id': 'F1', severity: "high", title: "T", file: "a.js:3",},], "criteria": null, note: "x"}`),
    fenced(
      `{\n\t"findings": [\n\t\t{"severity": "high", "title": "T", "file": "/nowhere/a.js", "line": "3-9"}\n\t]\n}`,
    ),
    `~~~ Archer\r\n{"findings":[{"id":1,"severity":"high","title":"T","file":"a.js","line":3,"why":[1]}]}\r\n~~~\r\nBye`,
    '```json\n{"findings": [{"severity": "high", "title": "T", "file": "a.js", "line": 3}]}',
  ])("forgives a harmless slip: %j", (text) => {
    const { review } = startRun().answer("a", text);
    expect(review.findings).toMatchObject([{ id: "F1", severity: "high", file: "a.js", line: 3, status: "open" }]);
  });

  test.each([
    [fenced('{"findings": [{"severity": "high", "title": "T"}'), "not valid JSON"],
    [fenced('{"findings": [{"severity": "high", "title": "T"}], "findings": []}'), "unique"],
    [fenced('{"findings": [{"severity": "blocker", "title": "T"}]}'), "findings[0].severity"],
    [fenced('{"findings": [{"severity": "low", "title": "T", "status": "wontfix"}]}'), "findings[0].status"],
    [fenced('{"findings": [{"title": "T"}]}'), "needs a title and a severity"],
    [fenced('{"issues": [{"severity": "high", "title": "T"}]}'), "issues"],
    [fenced('{"severity": "critical", "title": "T"}'), "expected a list"],
    [fenced('{"criteria": [{"id": "AC1", "met": "partly"}]}'), "criteria[0].met"],
    [fenced("all fine"), "block"],
    [fenced('{"findings": []}') + fenced("{}"), "more than one"],
    ['Done. ```archer {"findings": []} ```', "lines of their own"],
  ])("is malformed where meaning is at stake: %j", (text, fault) => {
    const result = startRun().answer("a", text);
    expect(result.review).toMatchObject({ block: "malformed", findings: [] });
    expect(result.fault).toContain(fault);
  });

  test("may be empty or missing, and a quoted one does not count", () => {
    const blockOf = (text) => startRun().answer("a", text).review.block;
    expect(blockOf(fenced("{}"))).toBe("given");
    expect(blockOf("# Fine\n```json\n{}\n```")).toBe("missing");
    expect(blockOf(`\`\`\`\`md\n${fenced("{}")}\`\`\`\``)).toBe("missing");
  });

  test("never throws, and is malformed exactly when there is a fault", () => {
    const valid = JSON.stringify({ findings: [xss], criteria: [{ id: "AC1", met: true, evidence: ["a.js:1"] }] });
    const damaged = fc
      .tuple(fc.nat(valid.length), fc.nat(8), fc.string({ unit: "binary", maxLength: 3 }))
      .map(([at, cut, text]) => valid.slice(0, at) + text + valid.slice(at + cut));
    fc.assert(
      fc.property(fc.oneof(damaged, fc.json(), fc.string()), (source) => {
        const { review, fault } = startRun().answer("a", fenced(source));
        expect(review.block === "malformed").toBe(fault !== undefined);
        expect(review.criteria.map(({ status }) => status)).not.toContain("met");
      }),
      { numRuns: 500 },
    );
  });
});

describe("a finding", () => {
  test("is neither closed by another under its id, nor by omission, nor played down", () => {
    const run = startRun();
    run.report("security", xss);
    run.report("design", typo);
    run.report("tests");
    run.report("final", { ...xss, severity: "low" }, { ...xss, title: "XSS in the title box", status: "fixed" });
    expect(run.findings()).toEqual(["F1 high open", "F2 low fixed", "F3 high fixed"]);
  });

  test.each([
    { ...xss, line: 7 },
    { id: "F1" },
    { id: "f1", title: "XSS in the search box (now escaped)." },
    { ...xss, id: "F9" },
    { ...xss, file: "moved.js" },
  ])("is recognised as %j", (again) => {
    const run = startRun();
    run.report("security", xss);
    run.report("fix", { ...again, status: "fixed" });
    expect(run.proof.findings).toMatchObject([{ title: xss.title, status: "fixed", foundBy: "security" }]);
  });

  test("keeps its id when the step that numbered it reviews again", () => {
    const run = startRun();
    const leak = { id: "F1", severity: "critical", title: "The token is written to the log", file: "b.js" };
    run.report("security", xss);
    run.report("review", leak);
    run.report("review", leak);
    expect(run.report("review", { id: "F1", status: "fixed" }).fault).toContain("needs a title");
    run.report("review", { ...leak, title: "The token was written to the log", status: "fixed" });
    expect(run.findings()).toEqual(["F1 high open", "F2 critical fixed"]);
  });

  test("stays dismissed when it is repeated, and a new one inherits no dismissal", () => {
    const run = startRun();
    run.report("security", xss);
    run.proof = withReviews(run.proof, run.proof.reviews, { F1: "known", F2: "of a step that was rewound" });
    run.report("final", xss, { ...typo, id: "F2", status: "open" });
    expect(run.findings()).toEqual(["F1 high dismissed", "F3 low open"]);
  });

  test("ends with the last status and the worst severity under its title, whatever ids the steps use", () => {
    const finding = fc.record({
      id: fc.constantFrom("F1", "F2", "F3", "constructor"),
      title: fc.constantFrom("Slow query", "Lost update", "Broken link", "Missing index"),
      severity: fc.constantFrom(...SEVERITIES),
      status: fc.constantFrom("open", "fixed"),
    });
    const review = fc.tuple(fc.constantFrom("a", "b"), fc.uniqueArray(finding, { selector: ({ title }) => title }));
    fc.assert(
      fc.property(fc.array(review), (reviews) => {
        const run = startRun();
        for (const [step, findings] of reviews) run.report(step, ...findings);
        const stated = reviews.flatMap(([, findings]) => findings);
        expect(run.proof.findings).toHaveLength(new Set(stated.map(({ title }) => title)).size);
        for (const { title, status, severity } of run.proof.findings) {
          const mentions = stated.filter((entry) => entry.title === title);
          expect(status).toBe(mentions.at(-1).status);
          expect(severity).toBe(SEVERITIES.find((level) => mentions.some((entry) => entry.severity === level)));
        }
      }),
    );
  });
});

test("evidence counts only where the repository has that file and line", () => {
  const outer = folderWith({ "repo/t/é x.js": "1\n2\n", "repo/.git/HEAD": "1\n", "outside.js": "1\n" });
  const root = join(outer, "repo");
  symlinkSync("../outside.js", join(root, "link.js"));
  const judge = (...criteria) => startRun(root).answer("a", fenced(JSON.stringify({ criteria }))).review;
  const real = ["t/é x.js", `${root}/t/é x.js:1`, "`./t\\é x.js:2-9` (the test)", "t/é x.js#L2"];
  const unreal = ["t/é x.js:3", "t/é x.js:0", "t", "no.js", "../outside.js", "link.js:1", ".git/HEAD", "I ran it", 4];

  const review = judge(
    { id: "ac-1", met: "true", evidence: [...unreal, ...real] },
    { id: 2, met: true, evidence: unreal },
    { id: "AC3", met: false },
  );
  expect(review.criteria).toEqual([
    { id: "AC1", status: "met", evidence: ["t/é x.js", "t/é x.js:1", "t/é x.js:2"] },
    { id: "AC2", status: "unverified", evidence: [] },
  ]);
  for (const evidence of ["t/é x.js::test_it", "t/é x.js (the test)"])
    expect(judge({ id: "AC1", met: true, evidence }).criteria[0].evidence).toEqual(["t/é x.js"]);
  const torn = judge({ id: "AC1", met: false }, { id: "AC1", met: true, evidence: real[0] });
  expect(torn.criteria[0].status).toBe("unmet");
});

test.each([
  ["All set.\n\n# Add **due** `dates`.\n\ntext", "Add due dates"],
  ["```\n# code\n```\nMended the parser\nand more", "Mended the parser"],
  [`# ${"seventeen ".repeat(9)}`, `${"seventeen ".repeat(5).trim()}…`],
  ["## Summary\n\n- Added the parser.", "Added the parser"],
  ["# a\u001b[2Jb", "a␛[2Jb"],
  ["```archer\n{}\n```", "Changes without a headline"],
])("the headline of %j", (report, headline) => {
  expect(headlineOf(report)).toBe(headline);
});
