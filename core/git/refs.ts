import type { Git } from "./git.ts";

/** A ref that keeps a run's commits from being collected, whatever becomes of the branch. */
export function runRef(runId: string, name: string): string {
  return `refs/archer/${runId}/${name}`;
}

/** Keeps a commit, or a blob, under a name that is not taken yet, and returns that ref. */
export async function keepCommit(git: Git, runId: string, label: string, commit: string): Promise<string> {
  const ref = runRef(runId, `${label}-${commit.slice(0, 7)}`);
  await git.run(["update-ref", ref, commit]);
  return ref;
}

export async function deleteRunRefs(git: Git, runId: string): Promise<void> {
  const input = await git.text(["for-each-ref", "--format=delete %(refname)", runRef(runId, "")]);
  if (input) await git.run(["update-ref", "--stdin"], { input: `${input}\n` });
}

export function remoteBranchesWith(git: Git, commit: string): Promise<string[]> {
  return git.lines(["for-each-ref", "--format=%(refname:short)", "--contains", commit, "refs/remotes"]);
}
