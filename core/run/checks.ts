import { createHash } from "node:crypto";
import { join } from "node:path";
import { changedSince, dirtyFiles, positionOf, takeSnapshot, type DirtyFile } from "../git/index.ts";
import { checkObjection, type Objection, type Output } from "../prompts/index.ts";
import { excerptOf, runCheck } from "../proof/index.ts";
import type { Check, CheckResult, RunState } from "../protocol/index.ts";
import type { RunContext, Workspace } from "./context.ts";
import type { StagedWork } from "./step/staging.ts";

/** Names the step that turned these commands red. */
export type Blame = (commands: string[]) => Promise<string | undefined>;

/** Checks a step's work before its commit. Objects where the step has turned a check red. */
export async function checkWork(
  run: RunContext,
  step: string,
  workspace: Workspace,
  work: StagedWork,
): Promise<Objection | undefined> {
  const isUnchanged = work.tree === work.position.tree;
  // A parallel step is checked with the merged result. A step that has undone its work is checked to clear its name.
  if (!workspace.branch || (isUnchanged && run.recorder.state.proof.rounds.at(-1)?.step !== step)) return undefined;
  await runRound(run, { step, tree: work.tree, dirty: work.others });
  const outputs = await outputsOf(run, brokenBy(run.recorder.state, step));
  return outputs.length > 0 ? checkObjection(outputs, { merged: false }) : undefined;
}

/** Checks the branch as it stands, unless that is done: at the start, and after a gate, a merge, a drop or the user's own commit. */
export async function catchUpChecks(run: RunContext, blame?: Blame): Promise<void> {
  const { proof, steps } = run.recorder.state;
  if (proof.checks.length === 0) return;
  const { git } = run.workspace;
  const { commit, tree } = await positionOf(git);
  const last = proof.rounds.at(-1);
  // While a check is red, the user may have mended it without a commit.
  if (last?.tree.startsWith(tree) && proof.checks.every(({ status, brokenBy }) => status !== "stale" && !brokenBy))
    return;
  const dropped =
    proof.checks.some(({ status }) => status === "stale") && steps.findLast(({ status }) => status === "dropped");
  const author = steps.find(({ commits }) => commits.some(({ id }) => id === commit))?.name;
  const step = last && (dropped ? `dropping ${dropped.name}` : (author ?? "your own change"));
  await runRound(run, { step, tree, dirty: await dirtyFiles(git), blame });
}

export function brokenBy({ proof }: RunState, step: string): Check[] {
  return proof.checks.filter((check) => check.status === "red" && check.brokenBy === step);
}

export function outputsOf({ files }: RunContext, checks: Check[]): Promise<Output[]> {
  return Promise.all(
    checks.map(async ({ command, last, userEdits }) => {
      const logFile = join(files.folder, last!.log);
      const excerpt = await excerptOf(logFile);
      return {
        command,
        logFile,
        userEdits,
        excerpt: last!.timedOut ? `${excerpt}\n(It did not end by itself, and was stopped at its timeout.)` : excerpt,
      };
    }),
  );
}

export async function runOneCheck(
  run: RunContext,
  workspace: Workspace,
  command: string,
  logName: string,
): Promise<CheckResult> {
  await workspace.provisioned;
  const timeoutMs = run.recorder.state.plan.settings.checkTimeoutMs;
  const result = await runCheck({
    command,
    cwd: workspace.root,
    env: run.env,
    logFile: run.files.log(logName),
    timeoutMs,
    signal: run.signal,
  });
  return { ...result, log: `logs/${logName}` };
}

async function runRound(
  run: RunContext,
  { step, tree, dirty, blame }: { step?: string; tree: string; dirty: DirtyFile[]; blame?: Blame },
): Promise<void> {
  const { proof, uncommitted } = run.recorder.state;
  if (proof.checks.length === 0) return;
  const edits = dirty.filter(({ path }) => uncommitted[path] !== "check");
  const key = edits.length === 0 ? tree : `${tree}+${createHash("sha1").update(JSON.stringify(edits)).digest("hex")}`;
  const known = proof.rounds.findLast((round) => round.tree === key);
  if (known && known === proof.rounds.at(-1) && proof.checks.every(({ status }) => status !== "stale")) return;
  const results = known?.results ?? (await runAll(run, step));
  const turnedRed = results.filter(({ passed }, index) => !passed && proof.checks[index]!.status === "green");
  const culprit = turnedRed.length > 0 ? await blame?.(turnedRed.map(({ command }) => command)) : undefined;
  const userEdits = edits.filter(({ path }) => uncommitted[path] !== "submodule").map(({ path }) => path);
  run.recorder.emit({
    type: "checks.ran",
    round: { step: culprit ?? step, tree: key, results, userEdits: userEdits.slice(0, 100) },
  });
}

async function runAll(run: RunContext, step: string | undefined): Promise<CheckResult[]> {
  const { recorder, workspace } = run;
  const { proof, sequence, steps } = recorder.state;
  await workspace.provisioned;
  const before = await takeSnapshot(workspace.git);
  const results: CheckResult[] = [];
  try {
    for (const [index, { command }] of proof.checks.entries()) {
      if (steps.some(({ name, status }) => name === step && status === "running")) {
        recorder.emit({ type: "step.activity", step: step!, activity: { kind: "checking", detail: command } });
      } else
        recorder.emit({
          type: "notice",
          tone: "muted",
          text: `Checking ${step ? "the branch" : "the starting tree"}: ${command}`,
        });
      results.push(await runOneCheck(run, workspace, command, `check-${sequence}-${index + 1}.log`));
    }
  } finally {
    const left = (await changedSince(workspace.git, before))
      .map(({ path }) => path)
      .filter((path) => !Object.hasOwn(before, path));
    if (left.length > 0) recorder.emit({ type: "files.uncommitted", reason: "check", files: left });
  }
  return results;
}
