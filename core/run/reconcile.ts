import { commitsIn, fileChanges, type Git, type LoggedCommit } from "../git/index.ts";
import { listSome, type StepCommit, type StepState } from "../protocol/index.ts";
import type { RunContext, RunRecord } from "./context.ts";
import { retireReports } from "./outputs.ts";

/** The run's commits on its branch, by step, and where that branch stands. */
interface Branch {
  commits: Map<string, LoggedCommit[]>;
  tip: string;
}

/**
 * Makes the journal agree with the branch, by the commits' trailers: after a kill between a commit and its record,
 * after the user's amend or rebase, and after they have undone a rewind or a drop.
 */
export async function reconcile({ recorder, workspace }: RunRecord & Pick<RunContext, "workspace">): Promise<Branch> {
  const { id: runId, repository, steps, head } = recorder.state;
  const { git } = workspace;
  const branch = await readBranch(git, runId, { from: repository.start, to: `refs/heads/${repository.branch}` });
  const commits: Record<string, StepCommit> = {};
  const unrecorded: [StepState, LoggedCommit][] = [];
  for (const step of steps) {
    const found = branch.commits.get(step.name) ?? [];
    const missing = step.commits.filter(({ id }) => !found.some((commit) => commit.id === id));
    for (const commit of found.filter(({ id }) => !step.commits.some((recorded) => recorded.id === id))) {
      const index = missing.findIndex(({ subject }) => subject === commit.subject);
      // One that was reworded is known by its place.
      const [old] = index === -1 && found.length > step.commits.length ? [] : missing.splice(Math.max(index, 0), 1);
      if (old) commits[old.id] = await stepCommit(git, commit);
      else unrecorded.push([step, commit]);
    }
  }
  if (Object.keys(commits).length > 0) recorder.emit({ type: "run.rebased", commits, head: commits[head]?.id ?? head });
  for (const [{ name, plan }, commit] of unrecorded) {
    // Whether a gate was approved or sent notes is not in the commit, so it asks again.
    recorder.emit({
      type: "step.finished",
      step: name,
      commit: await stepCommit(git, commit),
      reopen: plan.kind === "gate",
    });
  }
  return branch;
}

/** A step whose commits the user has taken away is not finished. What they do after the run's end is their affair. */
export async function reopenLostSteps({ recorder, files }: RunRecord, { commits, tip }: Branch): Promise<void> {
  const { steps, completedAt = 0, sequence } = recorder.state;
  const lost = steps.filter(
    (step) => step.commits.length > 0 && !commits.has(step.name) && step.endedAt! > completedAt,
  );
  if (lost.length === 0) return;
  const names = lost.map(({ name }) => name);
  recorder.emit({
    type: "notice",
    tone: "warning",
    text: `The branch no longer has the commits of ${listSome(names)}, so that work is done again`,
  });
  await retireReports(files, lost, sequence);
  recorder.emit({ type: "run.rewound", steps: names, head: tip, commits: {} });
}

export async function stepCommit(
  git: Git,
  { id, parent, subject }: Omit<LoggedCommit, "message">,
): Promise<StepCommit> {
  return { id, parent, subject, files: await fileChanges(git, { from: parent, to: id }) };
}

async function readBranch(git: Git, runId: string, range: { from: string; to: string }): Promise<Branch> {
  const all = await commitsIn(git, range);
  const commits = new Map<string, LoggedCommit[]>();
  // A commit that the user squashed from several holds the trailers of them all.
  const trailers = new RegExp(`^Archer-Run: ${runId}\\nArcher-Step: (.+)$`, "gm");
  for (const commit of all) {
    for (const step of new Set([...commit.message.matchAll(trailers)].map(([, name]) => name!))) {
      commits.set(step, [...(commits.get(step) ?? []), commit]);
    }
  }
  return { commits, tip: all.at(-1)?.id ?? range.from };
}
