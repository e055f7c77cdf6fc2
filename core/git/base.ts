import { ArcherError } from "../protocol/index.ts";
import { nearestName } from "../system/nearest.ts";
import type { Git } from "./git.ts";
import type { Position } from "./repository.ts";

const USUAL_TRUNKS = ["main", "master", "trunk", "develop", "development", "dev"];

export interface Base {
  baseRef: string;
  /** The merge base with HEAD. */
  base: string;
}

/** A local or remote branch. */
export interface BranchRef {
  ref: string;
  commit: string;
  /** Where a remote's HEAD points. */
  target?: string;
}

export async function listBranches(git: Git): Promise<BranchRef[]> {
  const format = "--format=%(refname) %(objectname) %(symref)";
  return (await git.lines(["for-each-ref", format, "refs/heads", "refs/remotes"])).map((row) => {
    const [ref, commit, target] = row.split(" ");
    return { ref: ref!, commit: commit!, target };
  });
}

export async function findBase(
  git: Git,
  branches: BranchRef[],
  wanted: string | undefined,
  { branch = "HEAD", commit: head }: Pick<Position, "branch" | "commit">,
): Promise<Base> {
  if (wanted !== undefined) return namedBase(git, wanted, branches, head);

  const remoteHeads = branches.flatMap(({ target }) => (target ? branchName(target) : []));
  const usual = [...remoteHeads, ...USUAL_TRUNKS].find((name) => branchesNamed(branches, name).length > 0);
  const copies = branchesNamed(branches, usual ?? (await firstBranch(git)) ?? branch);
  if (copies.length === 0) return { baseRef: branch, base: head };
  // With the local and the remote trunk together, it does not matter which of them is behind.
  const commits = copies.map(({ commit }) => commit);
  return { baseRef: shortName(copies[0]!), base: (await mergeBase(git, head, commits)) ?? head };
}

async function namedBase(git: Git, wanted: string, branches: BranchRef[], head: string): Promise<Base> {
  const verify = ["rev-parse", "--quiet", "--verify", "--end-of-options", `${wanted}^{commit}`];
  const commit = (await git.text(verify, { answers: [1, 128] })) || branchesNamed(branches, wanted)[0]?.commit;
  if (!commit) {
    const nearest = nearestName(wanted, branches.map(shortName));
    throw new ArcherError("repository", `The base "${wanted}" is no branch, tag or commit of this repository.`, {
      cure: nearest ? `Did you mean ${nearest}?` : "Name another with --base or defaults.baseRef.",
    });
  }
  const base = await mergeBase(git, head, [commit]);
  if (base) return { baseRef: wanted, base };
  if ((await git.text(["rev-parse", "--is-shallow-repository"])) === "true") return { baseRef: wanted, base: head };
  throw new ArcherError("repository", `The base "${wanted}" shares no history with this branch.`, {
    cure: "Name another with --base or defaults.baseRef.",
  });
}

async function mergeBase(git: Git, head: string, others: string[]): Promise<string | undefined> {
  if (others.includes(head)) return head;
  return (await git.text(["merge-base", head, ...others], { answers: [1] })) || undefined;
}

/** The branch that this repository was on before its first switch. */
async function firstBranch(git: Git): Promise<string | undefined> {
  const args = [
    "log",
    "--walk-reflogs",
    "--no-show-signature",
    "--format=%gs",
    "--grep-reflog=^checkout: ",
    "main-worktree/HEAD",
    "--",
  ];
  const moves = await git.lines(args, { answers: [128] });
  return /^checkout: moving from (\S+)/.exec(moves.at(-1) ?? "")?.[1];
}

function branchesNamed(branches: BranchRef[], name: string): BranchRef[] {
  return branches.filter(({ ref }) => branchName(ref) === name);
}

function branchName(ref: string): string {
  return ref.replace(/^refs\/(heads|remotes\/[^/]+)\//, "");
}

function shortName({ ref }: BranchRef): string {
  return ref.replace(/^refs\/(heads|remotes)\//, "");
}
