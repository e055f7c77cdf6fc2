import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { listRuns, loadRun, readReport } from "../../core/history.ts";
import { summarize, verdictOf } from "../../core/protocol/index.ts";

// The folder is a demo run as format 1 stored it. It is never regenerated: users have such folders.
test("a run folder of format 1 opens whole", async () => {
  const env = { ARCHER_HOME: mkdtempSync(join(tmpdir(), "archer-format-")) };
  onTestFinished(() => rmSync(env.ARCHER_HOME, { recursive: true }));
  cpSync("test/runs/format-1", join(env.ARCHER_HOME, ".archer/runs"), { recursive: true });

  const { runs, damaged } = listRuns(env);
  const state = await loadRun(env, runs[0]!.id);

  expect([runs.length, damaged]).toEqual([1, []]);
  expect(summarize(state)).toMatchObject(runs[0]!);
  expect(verdictOf(state)).toEqual({ kind: "done", problems: [], doubts: [] });
  expect(state.steps.map(({ commits }) => commits.length)).toEqual([1, 1, 1, 1, 1, 1]);
  expect(state.proof.findings.map(({ id, fixedBy }) => [id, fixedBy])).toEqual([
    ["F1", "security"],
    ["F2", "adversarial"],
  ]);
  expect(await readReport(env, state.id, "security")).toContain("# Escape the query");
});
