import { expect, test, vi } from "vitest";
import { findStep, type EventBody, type RunState } from "../../core/protocol/index.ts";
import type { AgentStep } from "../../core/run/context.ts";
import { reviewerWithRoundDue } from "../../core/run/follow-ups.ts";
import { matcherOf, nextSteps } from "../../core/run/schedule.ts";
import { AttemptTimer } from "../../core/run/step/attempt-timer.ts";
import { reportsFor } from "../../core/run/step/inputs.ts";
import { agentPlan, fold, ran, runStarted } from "../support/events.ts";

const started = runStarted([
  agentPlan("build"),
  { kind: "gate", name: "gate" },
  agentPlan("x", { group: 1 }),
  agentPlan("y", { group: 1, fixRounds: 1 }),
  agentPlan("last"),
  agentPlan("picky", { reports: ["build"] }),
]);
const names = (steps: { name: string }[]) => steps.map(({ name }) => name);
const reportsOf = (state: RunState, name: string) => names(reportsFor(state, findStep(state, name) as AgentStep));
const finding: EventBody = {
  type: "review.recorded",
  review: {
    step: "y",
    block: "given",
    criteria: [],
    findings: [{ id: "F1", severity: "high", title: "A leak", status: "open" }],
  },
};

test("a step gets the nearest agent's or group's reports, and a gate's since", () => {
  const state = fold(
    started,
    ["build", "gate", "x", "y"].flatMap((name) => ran(name)),
  );
  expect(["build", "y", "last", "picky"].map((name) => reportsOf(state, name))).toEqual([
    [],
    ["build", "gate"],
    ["x", "y"],
    ["build"],
  ]);
  const skipped = fold(started, [...ran("build"), { type: "step.skipped", step: "x", reason: "" }]);
  expect(reportsOf(skipped, "last")).toEqual(["build"]);
});

test("a fix round waits for the whole group, comes before the second review, and comes only as often as allowed", () => {
  const half = fold(started, [...ran("build"), ...ran("gate"), ...ran("y", finding)]);
  expect([reviewerWithRoundDue(half), names(nextSteps(half))]).toEqual([undefined, ["x"]]);

  const whole = fold(half, ran("x"));
  expect(reviewerWithRoundDue(whole)?.name).toBe("y");
  const fixing = fold(whole, [
    { type: "fix.requested", step: "y", plan: agentPlan("y-fix"), request: "Fix", recheck: "Look" },
  ]);
  expect([names(nextSteps(fixing)), reportsOf(fixing, "y-fix")]).toEqual([["y-fix"], ["y"]]);
  const fixed = fold(fixing, ran("y-fix"));
  expect(names(nextSteps(fixed))).toEqual(["y"]);
  const reviewed = fold(fixed, ran("y"));
  expect([reviewerWithRoundDue(reviewed), names(nextSteps(reviewed))]).toEqual([undefined, ["last"]]);
});

test.each([
  [["*.css"], "src/app/a.css", true],
  [["src/*.css"], "src/app/a.css", false],
  [["./web/"], "web/.hidden/a.ts", true],
  [["**/*.{ts,tsx}", "!*.test.ts"], "src/a.test.ts", false],
  [["!docs"], "src/a.ts", true],
])("`when` with %j and a change to %s: %s", (globs, path, expected) => {
  expect(matcherOf(globs)(path)).toBe(expected);
});

test("time spent waiting for the user does not count toward the timeout", async ({ onTestFinished }) => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const expire = vi.fn();
  const timer = new AttemptTimer(1000, expire);
  await vi.advanceTimersByTimeAsync(900);
  await timer.paused(() =>
    timer.paused(() => vi.advanceTimersByTimeAsync(60_000)).then(() => vi.advanceTimersByTimeAsync(60_000)),
  );
  await vi.advanceTimersByTimeAsync(99);
  expect(expire).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(1);
  expect(expire).toHaveBeenCalledOnce();
});
