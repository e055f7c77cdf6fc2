import { commitsIn, fileChanges, positionOf, syncIndex, treeChanges, type LoggedCommit } from "../../git/index.ts";
import { listSome, type StepCommit, type StepState } from "../../protocol/index.ts";
import type { RunContext } from "../context.ts";
import { retireReports } from "../outputs.ts";

type Stored = Pick<RunContext, "recorder" | "workspace" | "files">;

/**
 * Makes the journal agree with the branch: after a kill between a commit and its record, after the user's rebase,
 * and, with `redoMissing`, after the user took a step's commits away.
 */
export async function reconcile(run: Stored, { redoMissing }: { redoMissing: boolean }): Promise<void> {
  const { recorder, workspace } = run;
  const { id: runId, repository, steps, head, squashed } = recorder.state;
  const { commit: tip } = await positionOf(workspace.git);
  if (tip === head) return;
  const onBranch = await commitsIn(workspace.git, { from: repository.start, to: tip });
  const commitsOf = ({ name }: StepState): LoggedCommit[] =>
    onBranch.filter(({ message }) => message.includes(`\nArcher-Run: ${runId}\nArcher-Step: ${name}\n`));

  const commits: Record<string, StepCommit> = {};
  for (const step of squashed ? [] : steps) {
    const found = commitsOf(step);
    for (const [index, recorded] of step.commits.entries()) {
      const now = found.find(({ id }) => id === recorded.id) ?? found[index];
      if (now && now.id !== recorded.id) commits[recorded.id] = await stepCommit(run, now);
    }
  }
  if (Object.keys(commits).length > 0) recorder.emit({ type: "run.rebased", commits, head: commits[head]?.id ?? head });

  for (const step of steps) {
    const landed =
      step.pendingCommit &&
      (onBranch.find(({ id }) => id === step.pendingCommit!.id) ?? commitsOf(step)[step.commits.length]);
    if (!landed) continue;
    if (landed.id === tip)
      await syncIndex(workspace.git, await treeChanges(workspace.git, { from: landed.parent, to: tip }));
    // Whether a gate was approved or sent notes is not in the commit, so it asks again.
    recorder.emit({
      type: "step.finished",
      step: step.name,
      commit: await stepCommit(run, landed),
      reopen: step.plan.kind === "gate",
    });
  }

  const missing = steps.filter((step) => step.commits.length > 0 && commitsOf(step).length === 0);
  if (!redoMissing || squashed || missing.length === 0) return;
  const names = missing.map(({ name }) => name);
  recorder.emit({
    type: "notice",
    tone: "warning",
    text: `The branch no longer has the commits of ${listSome(names)}, so that work is done again`,
  });
  await retireReports(run.files, missing, recorder.state.sequence);
  recorder.emit({ type: "run.rewound", steps: names, head: tip, commits: {} });
}

export async function stepCommit(
  { workspace }: Stored,
  { id, parent, subject }: Omit<LoggedCommit, "message">,
): Promise<StepCommit> {
  return { id, parent, subject, files: await fileChanges(workspace.git, { from: parent, to: id }) };
}
