import { dirtyFiles } from "../../git/index.ts";
import { hookObjection } from "../../prompts/index.ts";
import { problemOf } from "../../protocol/index.ts";
import { checkWork } from "../checks.ts";
import { stepOf, type RunContext, type Workspace } from "../context.ts";
import { endAbandonedWatch } from "./authorship.ts";
import { commitWork } from "./commit.ts";
import { Conversation } from "./conversation.ts";
import { hookRefusal } from "./pre-commit.ts";
import { recordAnswer } from "./report.ts";
import { isOutdated, stageWork } from "./staging.ts";

/** A check may write a file anew each time, such as one with a date in it. */
const MOST_RESTAGINGS = 2;

/** One agent step, from its prompt to its record. Gates, groups and fix rounds all come through here. */
export async function runStep(run: RunContext, name: string, workspace: Workspace): Promise<void> {
  const agent = new Conversation(run, name, workspace);
  const isTakenAsItIs = await recover(run, name, workspace);
  // Gather the inputs, prompt, and wait for the answer.
  if (!stepOf(run, name).answered) await agent.work();
  for (let restaged = 0; ;) {
    await workspace.checked;
    run.signal.throwIfAborted();
    // Scan for secrets and run the hook, then check the very tree that is to be committed.
    const work = await stageWork(run, name, workspace);
    const objection = work.hookOutput ? hookObjection(work.hookOutput) : await checkWork(run, name, workspace, work);
    if (isOutdated(work, workspace) && restaged++ < MOST_RESTAGINGS) continue;
    if (objection && agent.hasAttemptsLeft && !isTakenAsItIs) await agent.work(objection);
    else if (work.hookOutput) throw hookRefusal(work.hookOutput);
    // Commit and record.
    else if (await commitWork(run, name, workspace, work, { headline: stepOf(run, name).headline ?? name })) return;
  }
}

/** Records a step's start, and its failure unless the whole run is ending for another reason. */
export async function asStep(run: RunContext, step: string, work: () => Promise<void>): Promise<void> {
  run.signal.throwIfAborted();
  run.recorder.emit({ type: "step.started", step });
  try {
    await work();
  } catch (error) {
    if (!run.signal.aborted) run.recorder.emit({ type: "step.failed", step, problem: problemOf(error) });
    throw error;
  }
}

/** Resolves to true where the user takes an interrupted step's work as the step. */
async function recover(run: RunContext, name: string, workspace: Workspace): Promise<boolean> {
  await endAbandonedWatch(run, name, workspace);
  const { session, answered, written } = stepOf(run, name);
  if (!run.interactive || !session || answered || written.length === 0) return false;
  const own = new Set(written);
  const files = (await dirtyFiles(workspace.git)).map(({ path }) => path).filter((path) => own.has(path));
  if (files.length === 0) return false;
  const answer = await run.questions.ask("recovery", { step: name, files }, run.signal);
  run.signal.throwIfAborted();
  if (answer?.choice !== "commit") return false;
  const report =
    "# Keep the work of an interrupted step\n\nThe agent did not finish. The user chose to commit its work as it stood.";
  await recordAnswer(run, name, report, "interrupted", { unfinished: true });
  return true;
}
