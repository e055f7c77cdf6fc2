import { commitsIn, positionOn, remoteBranchesWith, type LoggedCommit } from "../../git/index.ts";
import {
  ArcherError,
  findStep,
  oneLine,
  shellWord,
  shortCommit,
  type RunState,
  type StepState,
} from "../../protocol/index.ts";
import type { Env } from "../../system/home.ts";
import { nearestName } from "../../system/nearest.ts";
import { writeOutputs } from "../outputs.ts";
import { reconcile } from "../reconcile.ts";
import { openStoredRun, type StoredRun } from "../setup/stored-run.ts";

/** Changes a run that is not live, and its branch, and brings its summary up to date. */
export async function editRun<T>(
  env: Env,
  id: string,
  edit: (run: StoredRun) => Promise<T>,
): Promise<T & { state: RunState }> {
  const run = await openStoredRun(env, id);
  const { recorder, workspace } = run;
  try {
    await positionOn(workspace, workspace.branch);
    if (recorder.state.status === "running") recorder.endAbandoned();
    await reconcile(run);
    const result = await edit(run);
    recorder.broken.throwIfAborted();
    await writeOutputs(run.files, recorder.state);
    return { ...result, state: recorder.state };
  } finally {
    recorder.close();
    run.unlock();
  }
}

export function requireStep(state: RunState, name: string): StepState {
  const step = findStep(state, name) ?? state.steps.find(({ plan }) => plan.kind === "agent" && plan.agent === name);
  if (step) return step;
  const names = state.steps.map((other) => other.name);
  const nearest = nearestName(name, names);
  throw new ArcherError("usage", `Run ${state.id} has no step "${name}".`, {
    cure: nearest ? `Did you mean ${nearest}?` : `Its steps are ${names.join(", ")}.`,
  });
}

/** The branch from one of the run's commits on, provided that all of it is the run's own and none is pushed. */
export async function ownCommitsFrom(
  { recorder, workspace }: StoredRun,
  wanted: ReadonlySet<string>,
): Promise<LoggedCommit[]> {
  const { steps, repository, squashed } = recorder.state;
  const { git } = workspace;
  const onBranch = await commitsIn(git, { from: repository.start, to: "HEAD" });
  const first = onBranch.findIndex(({ id }) => wanted.has(id));
  if (first === -1) {
    const cause = squashed
      ? "The run has been squashed by `archer finish`"
      : `Branch ${repository.branch} no longer has the commits`;
    throw new ArcherError("refused", `${cause}, so nothing was changed.`);
  }
  const commits = onBranch.slice(first);
  const own = new Set([squashed, ...steps.flatMap((step) => step.commits.map(({ id }) => id))]);
  const foreign = commits.find(({ id }) => !own.has(id));
  if (foreign) {
    throw new ArcherError(
      "refused",
      `Commit ${shortCommit(foreign.id)} "${oneLine(foreign.subject, 72)}" is not the run's, and this would rewrite it. Nothing was changed.`,
      {
        cure: "Move that commit to another branch first, or use `git rebase -i`.",
      },
    );
  }
  const [remote] = await remoteBranchesWith(git, commits[0]!.id);
  if (!remote) return commits;
  throw new ArcherError(
    "refused",
    `Commit ${shortCommit(commits[0]!.id)} has been pushed to ${remote}, so Archer does not rewrite it. Nothing was changed.`,
  );
}

export function undoHint({ workspace, origin }: StoredRun, ref: string): string {
  const place = workspace.root === origin.root ? "" : ` -C ${shellWord(workspace.root)}`;
  return `The old state is kept. To get it back: git${place} reset --keep ${ref}`;
}
