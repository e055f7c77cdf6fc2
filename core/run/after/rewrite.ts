import {
  changedAt,
  createCommit,
  dirtyFiles,
  findCheckout,
  identityFallback,
  keepCommit,
  moveFiles,
  moveRef,
  positionOf,
  replay,
  requireMergeTree,
  runRef,
  stageFiles,
  syncIndex,
  treeChanges,
  withOwnIndex,
  type Checkout,
} from "../../git/index.ts";
import { ArcherError, listSome, type Rewritten, type RunState, type StepState } from "../../protocol/index.ts";
import type { Env } from "../../system/home.ts";
import { retireReports } from "../outputs.ts";
import { refuseSecrets } from "../secrets.ts";
import { stepCommit } from "../setup/reconcile.ts";
import type { StoredRun } from "../setup/stored-run.ts";
import { editRun, ownCommitsFrom, requireStep, undoHint } from "./editing.ts";

/** A tool that was cut short by a kill can still write for a moment after the last event. */
const LATE_WRITE_MS = 500;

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
    const { undo, ...rewritten } = await removeWork(run, undone, "before-rewind", state.updatedAt);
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
    const { undo, ...rewritten } = await removeWork(run, [step], "before-drop", run.recorder.state.updatedAt);
    run.recorder.emit({ type: "step.dropped", step: step.name, ...rewritten });
    return { undo };
  });
}

/** The new history is built aside and the old one is kept under a ref. Only then do files and branch move. */
async function removeWork(
  run: StoredRun,
  steps: StepState[],
  label: string,
  endedAt: number,
): Promise<Rewritten & { undo: string }> {
  const { recorder, workspace } = run;
  const { git } = workspace;
  const { commit: tip } = await positionOf(git);
  const identity = await identityFallback(git);
  const removed = new Set(steps.flatMap(({ commits }) => commits.map(({ id }) => id)));
  const affected = removed.size > 0 ? await ownCommitsFrom(run, removed) : [];
  const commits: Rewritten["commits"] = {};
  let head = affected[0]?.parent ?? tip;
  for (const commit of affected.filter(({ id }) => !removed.has(id))) {
    const replayed = await replay(git, commit, head, identity);
    if ("conflicts" in replayed) {
      throw new ArcherError(
        "refused",
        `"${commit.subject}" builds on that work, in ${listSome(replayed.conflicts)}. Nothing was changed.`,
        {
          cure: "Drop the later step first, or rewind to before both.",
        },
      );
    }
    commits[commit.id] = await stepCommit(run, { ...commit, id: replayed.id, parent: head });
    head = replayed.id;
  }

  const old = await withUnfinishedWork(run, steps, { tip, identity, endedAt });
  const kept = await keepWorktreeWork(run, steps, identity);
  const ref = await keepCommit(git, recorder.state.id, label, old);
  await syncIndex(git, await treeChanges(git, { from: tip, to: old }));
  try {
    await moveFiles(git, { from: old, to: head });
  } catch (error) {
    await syncIndex(git, await treeChanges(git, { from: old, to: tip }));
    throw error;
  }
  await moveRef(git, workspace.branch, { from: tip, to: head }, runRef(recorder.state.id, "head"));
  return { head, commits, undo: [undoHint(run, ref), ...kept].join("\n") };
}

/** A commit on top of the tip with what these steps wrote here and had not committed, or the tip itself. */
async function withUnfinishedWork(
  { recorder, workspace: { git, root }, files }: Pick<StoredRun, "recorder" | "files"> & { workspace: Checkout },
  steps: StepState[],
  { tip, identity, endedAt }: { tip: string; identity: string[]; endedAt: number },
): Promise<string> {
  const here = steps.filter(({ session }) => session?.directory === root);
  const written = new Set(here.flatMap((step) => step.written));
  const unfinished = (await dirtyFiles(git)).filter(({ path, isRepository }) => written.has(path) && !isRepository);
  if (unfinished.length === 0) return tip;
  const edited = unfinished.filter((file) => changedAt(file) > endedAt + LATE_WRITE_MS).map(({ path }) => path);
  if (edited.length > 0) {
    throw new ArcherError(
      "dirty-tree",
      `You have changed ${listSome(edited)} since the run stopped, and that would be lost. Nothing was changed.`,
      {
        cure: "Stash those files first.",
        files: edited,
      },
    );
  }
  await refuseSecrets(git, unfinished, recorder.state.plan.settings.acceptSecrets);
  const tree = await withOwnIndex(git, files.scratch, tip, (index) =>
    stageFiles(
      git,
      index,
      unfinished.map(({ path }) => path),
    ),
  );
  return createCommit(git, { tree, parent: tip, identity, message: `archer(${here[0]!.name}): unfinished work\n` });
}

/** A parallel step's worktree starts afresh after this, so what is unfinished in it goes under a ref too. */
async function keepWorktreeWork(run: StoredRun, steps: StepState[], identity: string[]): Promise<string[]> {
  const hints: string[] = [];
  for (const step of steps.filter(
    ({ session, written }) => written.length > 0 && session && session.directory !== run.workspace.root,
  )) {
    const workspace = await findCheckout(step.session!.directory, run.workspace.git.env);
    if (!workspace) continue;
    const { commit: tip } = await positionOf(workspace.git);
    const commit = await withUnfinishedWork({ ...run, workspace }, [step], { tip, identity, endedAt: Infinity });
    hints.push(
      `The unfinished work of ${step.name} is in ${await keepCommit(workspace.git, run.recorder.state.id, "unfinished", commit)}`,
    );
  }
  return hints;
}
