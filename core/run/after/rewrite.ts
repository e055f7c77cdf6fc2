import { requireMergeTree } from "../../git/index.ts";
import { ArcherError, type RunState } from "../../protocol/index.ts";
import type { Env } from "../../system/home.ts";
import { retireReports } from "../outputs.ts";
import { editRun, requireStep } from "./editing.ts";
import { removeWork } from "./remove-work.ts";

export interface Rewrite {
  state: RunState;
  undo: string;
}

/** Goes back to just before a step. A resume then redoes it and the rest. */
export function rewindRun(env: Env, id: string, name: string): Promise<Rewrite> {
  return editRun(env, id, async (run) => {
    const { recorder } = run;
    const { state } = recorder;
    const step = requireStep(state, name);
    if (step.fixes) {
      throw new ArcherError("refused", `${step.name} is a part of ${step.fixes}.`, {
        cure: `Rewind to ${step.fixes}, or drop ${step.name}.`,
      });
    }
    const undone = state.steps.slice(state.steps.indexOf(step));
    if (undone.every(({ startedAt }) => startedAt === undefined) && state.status !== "completed") {
      throw new ArcherError("refused", `${step.name} has not started, so there is nothing to rewind.`);
    }
    const { undo, ...rewritten } = await removeWork(run, undone, "before-rewind");
    await retireReports(
      run.files,
      undone.filter(({ status }) => status !== "dropped"),
      state.sequence,
    );
    recorder.emit({ type: "run.rewound", steps: undone.map((other) => other.name), ...rewritten });
    return { undo };
  });
}

/** Takes one step's commits out and keeps the later ones. */
export function dropStep(env: Env, id: string, name: string): Promise<Rewrite> {
  return editRun(env, id, async (run) => {
    const step = requireStep(run.recorder.state, name);
    if (step.commits.length === 0) {
      throw new ArcherError(
        "refused",
        step.status === "dropped" ? `${step.name} has been dropped already.` : `${step.name} has no commit to drop.`,
      );
    }
    await requireMergeTree(run.workspace.git, "Dropping a step");
    const { undo, ...rewritten } = await removeWork(run, [step], "before-drop");
    run.recorder.emit({ type: "step.dropped", step: step.name, ...rewritten });
    return { undo };
  });
}
