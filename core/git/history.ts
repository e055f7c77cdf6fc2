import { join } from "node:path";
import { ArcherError, type CommitRange } from "../protocol/index.ts";
import { createCommit, withOwnIndex } from "./commit.ts";
import { treeChanges } from "./diff.ts";
import type { Git } from "./git.ts";
import { moveRef, syncIndex } from "./move.ts";
import { gitVersion, positionOf, type Checkout } from "./repository.ts";
import { identityFallback } from "./settings.ts";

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

/**
 * Makes one commit of a range through `git commit`, so with the user's hooks and signing. For that the branch has to
 * go back for a moment, and `guardRef` holds its tip meanwhile.
 */
export async function squash(
  { git, gitDir }: Checkout,
  {
    branch,
    range,
    message,
    guardRef,
    scratch,
  }: { branch: string; range: CommitRange; message: string; guardRef: string; scratch: string },
): Promise<string> {
  const config = await identityFallback(git);
  await git.run(["update-ref", guardRef, range.to]);
  try {
    await withOwnIndex(git, { folder: scratch, tree: range.to, original: join(gitDir, "index") }, async (env) => {
      await moveRef(git, branch, { from: range.to, to: range.from });
      await git.run(["commit", "--quiet", "--cleanup=whitespace", "--file=-"], { env, input: message, config });
    });
  } finally {
    await endSquash(git, branch, guardRef);
  }
  const { commit } = await positionOf(git);
  await syncIndex(git, await treeChanges(git, { from: range.to, to: commit }));
  return commit;
}

/** Puts the branch back where a squash failed, or was killed, before its commit. */
export async function endSquash(git: Git, branch: string, guardRef: string): Promise<void> {
  const tip = await git.text(["for-each-ref", "--format=%(objectname)", guardRef]);
  if (!tip) return;
  const now = await git.text(["rev-parse", `refs/heads/${branch}`]);
  const { exitCode } = await git.run(["merge-base", "--is-ancestor", now, tip], { answers: [1] });
  if (exitCode === 0) await moveRef(git, branch, { from: now, to: tip });
  await git.run(["update-ref", "-d", guardRef]);
}
