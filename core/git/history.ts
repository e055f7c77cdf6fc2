import { ArcherError, type CommitRange } from "../protocol/index.ts";
import { createCommit, moveRef, syncIndex, withOwnIndex } from "./commit.ts";
import { treeChanges } from "./diff.ts";
import type { Git } from "./git.ts";
import { gitVersion, positionOf } from "./repository.ts";

export interface LoggedCommit {
  id: string;
  parent: string;
  message: string;
  subject: string;
}

/** Oldest first. */
export async function commitsIn(git: Git, { from, to }: CommitRange): Promise<LoggedCommit[]> {
  const output = await git.text([
    "rev-list",
    "--reverse",
    "--first-parent",
    "--encoding=UTF-8",
    "--format=%P%n%B%x00",
    to,
    `^${from}`,
    "--",
  ]);
  return output
    .split("\0")
    .slice(0, -1)
    .map((record) => {
      const [header, parents, ...lines] = record.trimStart().split("\n");
      return {
        id: header!.slice("commit ".length),
        parent: parents!.split(" ")[0]!,
        message: lines.join("\n"),
        subject: lines[0]!,
      };
    });
}

export async function requireMergeTree(git: Git, purpose: string): Promise<void> {
  const version = await gitVersion(git.env, git.directory);
  if (version.localeCompare("2.38", "en", { numeric: true }) >= 0) return;
  throw new ArcherError("git", `${purpose} needs git 2.38 or newer, and this is ${version}.`, { cure: "Update git." });
}

/** A commit's change on top of another commit, made without touching any file. Conflicts are named and not stored. */
export async function replay(
  git: Git,
  commit: Omit<LoggedCommit, "subject">,
  onto: string,
  identity: string[],
): Promise<{ id: string } | { conflicts: string[] }> {
  if (commit.parent === onto) return { id: commit.id };
  // A stand-in with the same parent makes that parent the merge base, which git before 2.40 cannot be told.
  const ours = await createCommit(git, { tree: `${onto}^{tree}`, parent: commit.parent, message: "ours", identity });
  const args = ["merge-tree", "--write-tree", "-z", "--name-only", "--no-messages", ours, commit.id];
  const { exitCode, stdout } = await git.run(args, { answers: [1] });
  const [tree, ...conflicts] = stdout.toString().split("\0").filter(Boolean);
  if (exitCode !== 0) return { conflicts };
  return { id: await createCommit(git, { tree: tree!, parent: onto, message: commit.message, identity }) };
}

/** Makes one commit of a range through `git commit`, so with the user's hooks and signing. On failure the branch is as it was. */
export async function squash(
  git: Git,
  {
    branch,
    range,
    message,
    identity,
    scratch,
  }: { branch: string; range: CommitRange; message: string; identity: string[]; scratch: string },
): Promise<string> {
  await withOwnIndex(git, scratch, range.to, async (env) => {
    await moveRef(git, branch, { from: range.to, to: range.from });
    try {
      await git.run(["commit", "--quiet", "--cleanup=whitespace", "--file=-"], {
        env,
        input: message,
        config: identity,
      });
    } catch (error) {
      await moveRef(git, branch, { from: range.from, to: range.to });
      throw error;
    }
  });
  const { commit } = await positionOf(git);
  await syncIndex(git, await treeChanges(git, { from: range.to, to: commit }));
  return commit;
}
