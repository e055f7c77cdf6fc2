import { readFile } from "node:fs/promises";
import { keepCommit, openCheckout, positionOf, runRef, squash } from "../../git/index.ts";
import { renderPullRequest } from "../../proof/index.ts";
import { ArcherError, commitHeadline, oneLine, problemOf, type RunState } from "../../protocol/index.ts";
import { listRuns } from "../../runs/index.ts";
import { holdsSecret } from "../../secrets/index.ts";
import type { Env } from "../../system/home.ts";
import { replaceFile } from "../../system/replace-file.ts";
import { readReports } from "../outputs.ts";
import { editRun, ownCommitsFrom, undoHint } from "./editing.ts";

export interface Finished {
  state: RunState;
  commit: string;
  /** The path of `PR.md`. */
  pullRequest: string;
  undo: string;
}

/** Squashes the run's commits into one, the way the user commits, and writes the text for a pull request. */
export function finishRun(env: Env, id: string, message?: string): Promise<Finished> {
  return editRun(env, id, async (run) => {
    const { recorder, files, workspace } = run;
    const { state } = recorder;
    if (state.status !== "completed") {
      throw new ArcherError("refused", `Run ${state.id} has steps left.`, {
        cure: `Go on with \`archer --resume ${state.id}\` first.`,
      });
    }
    const ids = state.steps.flatMap(({ commits }) => commits.map((commit) => commit.id));
    if (ids.length === 0)
      throw new ArcherError("refused", `Run ${state.id} made no commit, so there is nothing to finish.`);
    const commits = await ownCommitsFrom(run, new Set(state.squashed ? [...ids, state.squashed] : ids));
    const range = { from: commits[0]!.parent, to: commits.at(-1)!.id };
    const { git } = workspace;
    const ref = await keepCommit(git, state.id, "before-finish", range.to);
    const squashing = {
      branch: state.repository.branch,
      range,
      message: message?.trim() || (await messageOf(state)),
      guardRef: runRef(state.id, "squashing"),
      scratch: files.scratch,
    };
    const commit = await squash(workspace, squashing).catch((error: unknown) => {
      throw new ArcherError("hook", `${problemOf(error).message}\nThe branch is as it was.`, {
        cure: "Mend that, or give another message with --message, and finish again.",
      });
    });
    await keepCommit(git, state.id, "finished", commit);
    recorder.emit({ type: "run.squashed", commit });
    const text = renderPullRequest(
      recorder.state,
      await readFile(files.file("prd.md"), "utf8"),
      await readReports(files, state),
    );
    replaceFile(files.file("PR.md"), text);
    return { commit, pullRequest: files.file("PR.md"), undo: undoHint(run, ref) };
  });
}

async function messageOf({ id, title, steps }: RunState): Promise<string> {
  const points = steps.flatMap(({ commits }) => commits.map(({ subject }) => `- ${commitHeadline(subject)}`));
  return `${(await holdsSecret(title)) ? `Run ${id}` : oneLine(title, 72)}\n\n${[...new Set(points)].join("\n")}\n`;
}

/** The id of the newest run on this checkout's branch, or in a worktree that was made from this checkout. */
export async function latestRunIn(env: Env, directory: string): Promise<string> {
  const { git, root } = await openCheckout(directory, env);
  const { branch } = await positionOf(git);
  const runs = listRuns(env).runs.filter(({ repository }) =>
    repository.directory === root ? repository.branch === branch : repository.root === root,
  );
  // A review of the work does not hide the run that did it.
  const run =
    runs.find(({ status, steps }) => status !== "completed" || steps.some(({ commits }) => commits.length > 0)) ??
    runs[0];
  if (run) return run.id;
  throw new ArcherError("usage", `No run has worked on branch ${branch} of ${root}.`, {
    cure: "Name a run. `archer runs` lists them.",
  });
}
