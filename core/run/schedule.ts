import { existsSync } from "node:fs";
import picomatch from "picomatch";
import { fileChanges } from "../git/index.ts";
import { lostEvidence } from "../proof/index.ts";
import { isSettled, pathsOf, type RunState, type StepState } from "../protocol/index.ts";
import { catchUpChecks } from "./checks.ts";
import { groupOf, isAgentStep, stepOf, type AgentStep, type RunContext } from "./context.ts";
import { requestFixIfDue } from "./follow-ups.ts";
import type { App } from "./gate/app.ts";
import { commitHandEdits, runGate, skipGate } from "./gate/gate.ts";
import { runGroup } from "./parallel/group.ts";
import type { StepWorktrees } from "./parallel/step-worktrees.ts";
import { reconcile, reopenLostSteps } from "./reconcile.ts";
import { asStep, runStep } from "./step/step.ts";

/** Does whatever the state says is left. A fresh run, a resume and a follow-up are all the same to it. */
export async function runSteps(
  run: RunContext,
  { app, worktrees, gates, isNew }: { app: App; worktrees: StepWorktrees; gates: boolean; isNew: boolean },
): Promise<void> {
  let head: string | undefined;
  for (;;) {
    run.signal.throwIfAborted();
    const knowsBranch = head === undefined ? isNew : hasJustCommittedOn(run.recorder.state, head);
    if (!knowsBranch) await reopenLostSteps(run, await reconcile(run));
    head = run.recorder.state.head;
    await commitAnsweredGate(run);
    requestFixIfDue(run.recorder);
    const steps = nextSteps(run.recorder.state);
    const [first] = steps;
    if (!first) break;
    if (await skipUnneeded(run, steps)) continue;
    if (!isAgentStep(first) && !gates) {
      await skipGate(run, first.name, "this run has no human review");
      continue;
    }
    await checkBefore(run, steps);
    if (!isAgentStep(first)) await asStep(run, first.name, () => runGate(run, first.name, app));
    else if (steps.length > 1 || worktrees.holds(first)) await runGroup(run, worktrees, steps as AgentStep[]);
    else await asStep(run, first.name, () => runStep(run, first.name, run.workspace));
    worktrees.discardUnused();
  }
  await run.workspace.checked;
  await catchUpChecks(run);
  const criteria = lostEvidence(run.recorder.state.proof, run.workspace.root);
  if (criteria.length > 0) run.recorder.emit({ type: "evidence.lost", criteria });
}

/** Then nobody else has touched the branch. */
function hasJustCommittedOn({ steps, head }: RunState, parent: string | undefined): boolean {
  return steps.some(({ commits }) => commits.some((commit) => commit.id === head && commit.parent === parent));
}

/** A gate's commit was refused or cut short. The hand edits go in before any agent builds on them, and it asks again. */
async function commitAnsweredGate(run: RunContext): Promise<void> {
  const gate = run.recorder.state.steps.find((step) => !isAgentStep(step) && step.answered);
  if (gate)
    await asStep(run, gate.name, () => commitHandEdits(run, gate.name, { summary: "edited by hand", reopen: true }));
}

/** One step, or the members of a parallel group that have work left. */
export function nextSteps({ steps, repository }: RunState): StepState[] {
  const open = steps.filter((step) => !isSettled(step) || step.parkedCommit);
  const [first] = open;
  if (!first) return [];
  const fix = open.find(({ fixes }) => fixes === first.name);
  if (fix) return [fix];
  // With `--include-dirty`, the files for the first commit lie in the checkout, so their step works there, alone.
  const holdsUsersFiles =
    first.written.length > 0 && (first.session?.directory ?? repository.directory) === repository.directory;
  if (groupOf(first) === undefined || holdsUsersFiles) return [first];
  return open.filter((step) => groupOf(step) === groupOf(first));
}

/** Resolves to whether a step's `when` has ruled it out. */
async function skipUnneeded(run: RunContext, steps: StepState[]): Promise<boolean> {
  const conditional = steps.filter(isAgentStep).filter(({ plan, startedAt }) => plan.when && startedAt === undefined);
  if (conditional.length === 0) return false;
  const changes = await fileChanges(run.workspace.git, { from: run.recorder.state.repository.base, to: "HEAD" });
  const paths = changes.flatMap(pathsOf);
  const unneeded = conditional.filter(
    ({ plan }) => !paths.concat(stepOf(run, plan.name).written).some(matcherOf(plan.when!.changed)),
  );
  for (const { name } of unneeded)
    run.recorder.emit({ type: "step.skipped", step: name, reason: "the change touches none of its files" });
  return unneeded.length > 0;
}

/** As in `.gitignore`, a glob without a slash matches in any folder, and a folder matches what it holds. */
export function matcherOf(globs: string[]): (path: string) => boolean {
  const widened = (glob: string): string[] => {
    const bare = glob.replace(/^\.?\//, "").replace(/\/$/, "");
    const placed = glob.replace(/\/$/, "").includes("/") ? bare : `**/${bare}`;
    return [placed, `${placed}/**`];
  };
  const ignore = globs.filter((glob) => glob.startsWith("!")).flatMap((glob) => widened(glob.slice(1)));
  const wanted = globs.filter((glob) => !glob.startsWith("!")).flatMap(widened);
  const isMatch = picomatch(wanted.length > 0 ? wanted : ["**"], { dot: true, ignore });
  return (path) => isMatch(path);
}

async function checkBefore(run: RunContext, steps: StepState[]): Promise<void> {
  await run.workspace.checked;
  if (run.recorder.state.proof.rounds.length === 0) {
    // The starting tree is checked while the first agent reads and thinks. Only its first change has to wait.
    run.workspace.checked = run.inBackground(catchUpChecks(run));
    return;
  }
  const isUnderWay = steps.some(({ name, written }) => written.length > 0 || existsSync(run.files.snapshot(name)));
  if (!isUnderWay) await catchUpChecks(run);
}
