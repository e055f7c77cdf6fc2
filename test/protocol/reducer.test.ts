import fc from "fast-check";
import { expect, test } from "vitest";
import { abandoned, oneLine, printable, verdictOf, type EventBody, type Review } from "../../core/protocol/index.ts";
import { agentPlan, fold, ran, runStarted, spent } from "../support/events.ts";

const NAMES = ["implementer", "review"];
const started = runStarted(
  NAMES.map((name) => agentPlan(name)),
  { checks: ["test"], criteria: ["It loads"] },
);
const COMPLETED: EventBody = { type: "run.ended", status: "completed" };
const RESUMED: EventBody = { type: "run.resumed", owner: started.owner, plan: started.plan, mode: "off" };
const MET = { id: "AC1", status: "met" as const, evidence: ["page.test.ts:1"] };
const FINDING = { id: "F1", severity: "critical" as const, title: "A leak", status: "open" as const };

const checked = (step: string | undefined, passed: boolean): EventBody => ({
  type: "checks.ran",
  round: {
    step,
    tree: "t",
    userEdits: [],
    results: [{ command: "test", passed, timedOut: false, durationMs: 1, log: "" }],
  },
});
const reviewed = (step: string, review: Partial<Review> = {}): EventBody => ({
  type: "review.recorded",
  review: { step, block: "given", findings: [], criteria: [], ...review },
});
const good = [
  checked(undefined, true),
  ...ran("implementer"),
  ...ran("review", reviewed("review", { criteria: [MET] })),
];

test.each<[string, EventBody[], string]>([
  ["all is shown to hold", [], "done"],
  ["a step broke a check", [checked("review", false)], "needs-attention"],
  ["a broken check was mended", [checked("implementer", false), checked("review", true)], "done"],
  [
    "a critical finding is open",
    [reviewed("implementer", { findings: [FINDING] }), reviewed("review")],
    "needs-attention",
  ],
  [
    "it was dismissed",
    [reviewed("review", { findings: [FINDING] }), { type: "finding.dismissed", finding: "F1", reason: "" }],
    "done",
  ],
  ["a medium finding is open", [reviewed("review", { findings: [{ ...FINDING, severity: "medium" }] })], "done"],
  ["a criterion is unmet", [reviewed("review", { criteria: [{ ...MET, status: "unmet" }] })], "needs-attention"],
  [
    "a block stays malformed",
    [reviewed("review", { block: "malformed" }), reviewed("review", { block: "missing" })],
    "needs-attention",
  ],
])("the verdict when %s", (_name, events, kind) => {
  expect(verdictOf(fold(started, [...good, ...events, COMPLETED]))!.kind).toBe(kind);
});

test("a check that was red at the start, a silent reviewer and a criterion without evidence are doubts that blame nobody", () => {
  const state = fold(started, [
    checked(undefined, false),
    ...ran("implementer", checked("implementer", false)),
    ...ran("review"),
    COMPLETED,
  ]);
  expect(verdictOf(state)).toEqual({
    kind: "unverified",
    problems: [],
    doubts: ["`test` fails, as it did at the start", "No findings block from review", "No evidence for AC1"],
  });
});

test("dropping a step reopens what it fixed and withdraws the evidence in its files", () => {
  const file = { path: "page.test.ts", status: "added" as const, binary: false, additions: 1, deletions: 0 };
  const fixed = { findings: [{ ...FINDING, status: "fixed" as const }] };
  const before = fold(started, [
    checked(undefined, true),
    reviewed("implementer", fixed),
    { type: "step.finished", step: "implementer", commit: { id: "1", parent: "start", subject: "", files: [file] } },
    ...ran("review", reviewed("review", { ...fixed, criteria: [MET] })),
    COMPLETED,
  ]);
  expect(verdictOf(before)!.kind).toBe("done");

  const { proof } = fold(before, [{ type: "step.dropped", step: "implementer", head: "start", commits: {} }]);
  expect([proof.findings[0]!.status, proof.criteria[0]!.status, proof.checks[0]!.status]).toEqual([
    "open",
    "unverified",
    "stale",
  ]);
});

test("an amended PRD keeps a judgement only for a criterion whose text stayed", () => {
  const { proof } = fold(started, [...good, { ...RESUMED, criteria: ["It is new", "It loads"] } as EventBody]);
  expect(proof.criteria.map(({ id, status }) => [id, status])).toEqual([
    ["AC1", "unverified"],
    ["AC2", "met"],
  ]);
});

test("the time between a kill and its resume is not counted", () => {
  const killed = fold(started, [{ type: "step.started", step: "implementer" }, spent("implementer", 1)]);
  const resumed = fold({ ...abandoned(killed), updatedAt: 1_000_000 }, [RESUMED, ...ran("implementer"), COMPLETED]);
  expect([resumed.clock, resumed.steps[0]!.clock]).toEqual([{ elapsedMs: 6000 }, { elapsedMs: 3000 }]);
});

const anyEvent = fc
  .constantFrom(...NAMES)
  .chain((step) =>
    fc.constantFrom<EventBody>(
      ...ran(step, spent(step, 0.25)),
      { type: "step.failed", step, problem: { code: "model", message: "No" } },
      { type: "step.reopened", step, followUp: "Again" },
      { type: "step.tool", step, tool: "read", detail: "a" },
      { type: "question.asked", question: { kind: "recovery", id: step, step, askedAt: 0, files: [] } },
      { type: "run.rewound", steps: [step], head: "start", commits: {} },
      { type: "run.ended", status: "interrupted" },
      RESUMED,
    ),
  );

test("in any order of events no cost is lost, the feed is bounded, and an ended run has nothing open", () => {
  fc.assert(
    fc.property(fc.array(anyEvent, { maxLength: 600, size: "max" }), (events) => {
      const state = fold(started, [...events, { type: "run.ended", status: "interrupted" }]);
      const cost = events.filter(({ type }) => type === "step.usage").length * 0.25;
      expect([state.usage.cost, state.steps.reduce((sum, { usage }) => sum + usage.cost, 0)]).toEqual([cost, cost]);
      expect(state.feed.length).toBeLessThanOrEqual(200);
      expect([state.questions, state.steps.filter(({ status }) => status === "running")]).toEqual([[], []]);
    }),
  );
});

test("foreign text keeps no control code, and one line stays within its length", () => {
  const text = fc.string({
    unit: fc.oneof(
      fc.constantFrom("\u001b", "\u009b", "\r", "\n", "\u202e", "😀"),
      fc.string({ unit: "binary", maxLength: 1 }),
    ),
    maxLength: 80,
  });
  fc.assert(
    fc.property(text, (foreign) => {
      expect(printable(foreign)).not.toMatch(/[^\P{Cc}\n\t]|\u202e/u);
      expect(oneLine(foreign, 10)).toMatch(/^[^\p{Cc}\p{Cs}]{0,10}$/u);
    }),
  );
});
