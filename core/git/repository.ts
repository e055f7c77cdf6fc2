import { existsSync, statSync } from "node:fs";
import { realpath } from "node:fs/promises";
import { join, resolve } from "node:path";
import { ArcherError } from "../protocol/index.ts";
import type { Env } from "../system/home.ts";
import { Git } from "./git.ts";

/** One working tree of a repository. */
export interface Checkout {
  git: Git;
  root: string;
  /** This working tree's own git folder. */
  gitDir: string;
  hooksDir: string;
}

export interface Position {
  /** Unset while HEAD is detached. */
  branch?: string;
  commit: string;
  tree: string;
}

const OPERATIONS = {
  "rebase-merge": "rebase",
  "rebase-apply": "rebase",
  MERGE_HEAD: "merge",
  CHERRY_PICK_HEAD: "cherry-pick",
  REVERT_HEAD: "revert",
};

export async function findCheckout(directory: string, env: Env): Promise<Checkout | undefined> {
  if (!statSync(directory, { throwIfNoEntry: false })?.isDirectory()) return undefined;
  const args = ["rev-parse", "--show-toplevel", "--absolute-git-dir", "--git-path", "hooks"];
  try {
    const [top, gitDir, hooks] = await new Git(directory, env).lines(args);
    const root = await realpath(top!);
    return { git: new Git(root, env), root, gitDir: gitDir!, hooksDir: resolve(await realpath(directory), hooks!) };
  } catch (error) {
    if (error instanceof ArcherError && /not a git repository|must be run in a work tree/.test(error.message))
      return undefined;
    throw error;
  }
}

export async function repositoryRoot(directory: string, env: Env): Promise<string | undefined> {
  return (await findCheckout(directory, env))?.root;
}

export async function openCheckout(directory: string, env: Env): Promise<Checkout> {
  const checkout = await findCheckout(directory, env);
  if (checkout) return checkout;
  if (!existsSync(directory)) throw new ArcherError("repository", `The folder ${directory} does not exist.`);
  throw new ArcherError("repository", `${directory} is not in a git repository.`, {
    cure: "Go to your project's folder, or run `git init` there and make a first commit.",
  });
}

export async function positionOf(git: Git): Promise<Position> {
  const args = ["rev-parse", "HEAD", "HEAD^{tree}", "--symbolic-full-name", "HEAD", "--"];
  const { exitCode, stdout } = await git.run(args, { answers: [128] });
  if (exitCode !== 0) {
    throw new ArcherError("repository", "This repository has no commit yet.", {
      cure: 'Make a first one: git add -A && git commit --allow-empty -m "Start"',
    });
  }
  const [commit, tree, ref] = stdout.toString().split("\n");
  return { commit: commit!, tree: tree!, branch: /^refs\/heads\/(.+)/.exec(ref!)?.[1] };
}

export function refuseUnfinishedOperation({ gitDir }: Checkout): void {
  const operation = Object.entries(OPERATIONS).find(([marker]) => existsSync(join(gitDir, marker)))?.[1];
  if (!operation) return;
  throw new ArcherError("repository", `A ${operation} is under way in this repository.`, {
    cure: `End it first, with \`git ${operation} --continue\` or \`git ${operation} --abort\`.`,
  });
}

/** Where HEAD stands, provided that it is still on the run's branch. */
export async function positionOn(checkout: Checkout, branch: string | undefined): Promise<Position> {
  const position = await positionOf(checkout.git);
  refuseUnfinishedOperation(checkout);
  if (position.branch === branch) return position;
  const place = position.branch ? `on branch ${position.branch}` : "on no branch";
  throw new ArcherError("branch-switched", `The checkout is ${place}, but the run is on branch ${branch}.`, {
    cure: `Go back with \`git switch ${branch}\`.`,
  });
}

export async function gitVersion(env: Env, directory: string): Promise<string> {
  return (await new Git(directory, env).text(["version"])).replace("git version ", "");
}
