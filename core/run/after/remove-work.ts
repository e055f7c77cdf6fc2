import { join } from "node:path";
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
  runRef,
  syncIndex,
  treeChanges,
  treeWith,
  type Checkout,
  type Git,
  type LoggedCommit,
} from "../../git/index.ts";
import { ArcherError, listSome, type Rewritten, type StepState } from "../../protocol/index.ts";
import { isAgentStep, stepOf } from "../context.ts";
import { stepCommit } from "../reconcile.ts";
import { refuseSecrets } from "../secrets.ts";
import type { StoredRun } from "../setup/stored-run.ts";
import { endAbandonedWatch } from "../step/authorship.ts";
import { ownCommitsFrom, undoHint } from "./editing.ts";

/** After a kill, a tool can still write for a moment. */
const LATE_WRITE_MS = 500;

/**
 * Takes these steps' commits and unfinished work out. The new history is built aside and the old one is kept under a
 * ref; only then do the files and the branch move. What `--include-dirty` took in comes back, uncommitted.
 */
export async function removeWork(
  run: StoredRun,
  steps: StepState[],
  label: string,
): Promise<Rewritten & { undo: string }> {
  const { recorder, workspace } = run;
  const { id: runId, included, repository } = recorder.state;
  const { git } = workspace;
  const [{ commit: tip }, identity] = await Promise.all([positionOf(git), identityFallback(git)]);
  const removed = new Set(steps.flatMap(({ commits }) => commits.map(({ id }) => id)));
  const sharer = recorder.state.steps.find(
    (step) => !steps.includes(step) && step.commits.some(({ id }) => removed.has(id)),
  );
  if (sharer)
    throw new ArcherError(
      "refused",
      `That work has been squashed into one commit with ${sharer.name}'s. Nothing was changed.`,
    );
  const affected = removed.size > 0 ? await ownCommitsFrom(run, removed) : [];
  const commits: Rewritten["commits"] = {};
  let head = affected[0]?.parent ?? tip;
  for (const commit of affected.filter(({ id }) => !removed.has(id))) {
    const id = await replayOrRefuse(git, commit, head, identity);
    commits[commit.id] = await stepCommit(git, { ...commit, id, parent: head });
    head = id;
  }
  const usersWork = included &&
    steps.some(({ name, status }) => name === included.step && status !== "dropped") && {
      id: included.commit,
      parent: repository.start,
      message: "Included",
      subject: "What you had not committed",
    };
  const target = usersWork ? await replayOrRefuse(git, usersWork, head, identity) : head;

  const inWorktrees = await keepWorktreeWork(run, steps, identity);
  const here = steps.filter(({ session }) => (session?.directory ?? workspace.root) === workspace.root);
  const old = await withUnfinishedWork(run, workspace, here, identity);
  const ref = await keepCommit(git, runId, label, old);
  const moveIndex = async (from: string, to: string): Promise<void> =>
    syncIndex(git, await treeChanges(git, { from, to }));
  await moveIndex(tip, old);
  try {
    await moveFiles(git, { from: old, to: target });
  } catch (error) {
    await moveIndex(old, tip);
    throw error;
  }
  await moveIndex(target, head);
  await moveRef(git, workspace.branch, { from: tip, to: head }, runRef(runId, "head"));
  return { head, commits, undo: [undoHint(run, ref), ...inWorktrees].join("\n") };
}

async function replayOrRefuse(git: Git, commit: LoggedCommit, onto: string, identity: string[]): Promise<string> {
  const replayed = await replay(git, commit, onto, identity);
  if ("id" in replayed) return replayed.id;
  throw new ArcherError(
    "refused",
    `"${commit.subject}" builds on that work, in ${listSome(replayed.conflicts)}. Nothing was changed.`,
    {
      cure: "Drop the later step first, or rewind to before both.",
    },
  );
}

/** A commit on top of HEAD with what these steps wrote there and had not committed, or HEAD itself. */
async function withUnfinishedWork(
  run: StoredRun,
  checkout: Checkout,
  steps: StepState[],
  identity: string[],
): Promise<string> {
  const { git, root } = checkout;
  const { id, updatedAt, plan } = run.recorder.state;
  const known = new Set(steps.flatMap(({ written }) => written));
  for (const { name } of steps.filter(isAgentStep)) await endAbandonedWatch(run, name, checkout);
  const written = new Set(steps.flatMap(({ name }) => stepOf(run, name).written));
  const { commit: parent } = await positionOf(git);
  const unfinished = (await dirtyFiles(git)).filter(({ path, isRepository }) => written.has(path) && !isRepository);
  if (unfinished.length === 0) return parent;
  const edited = unfinished
    .filter(
      ({ path, isDeleted }) => !isDeleted && known.has(path) && changedAt(join(root, path)) > updatedAt + LATE_WRITE_MS,
    )
    .map(({ path }) => path);
  if (edited.length > 0) {
    throw new ArcherError(
      "dirty-tree",
      `You have changed ${listSome(edited)} in ${root} since the run stopped, and that would be lost. Nothing was changed.`,
      {
        cure: "Stash those files first.",
        files: edited,
      },
    );
  }
  await refuseSecrets(git, unfinished, plan.settings.acceptSecrets);
  const tree = await treeWith(git, run.files.scratch, parent, unfinished);
  return createCommit(git, { tree, parent, identity, message: `Unfinished work of run ${id}\n` });
}

/** A parallel step's worktree starts afresh after this, so what is unfinished in it goes under a ref too. */
async function keepWorktreeWork(run: StoredRun, steps: StepState[], identity: string[]): Promise<string[]> {
  const hints: string[] = [];
  for (const step of steps.filter(({ status }) => status === "failed" || status === "interrupted")) {
    const { directory = run.workspace.root } = step.session ?? {};
    const worktree =
      directory === run.workspace.root ? undefined : await findCheckout(directory, run.workspace.git.env);
    if (worktree?.root !== directory) continue;
    const commit = await withUnfinishedWork(run, worktree, [step], identity);
    hints.push(
      `The unfinished work of ${step.name} is in ${await keepCommit(worktree.git, run.recorder.state.id, "unfinished", commit)}`,
    );
  }
  return hints;
}
