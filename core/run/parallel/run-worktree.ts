import { existsSync } from "node:fs";
import { addWorktree, openCheckout, submodulePaths, type Checkout } from "../../git/index.ts";
import { workspaceOf, type Workspace } from "../context.ts";
import { removeWorktree } from "./worktree-paths.ts";

/** The worktree of a `--worktree` run. It is made where it is not there, with a new branch if `commit` is given. */
export async function openRunWorktree(
  origin: Checkout,
  path: string,
  branch: string,
  commit?: string,
): Promise<Workspace> {
  if (!existsSync(path)) {
    await removeWorktree(origin.git, path);
    await addWorktree(origin.git, path, { branch, commit });
  }
  const checkout = await openCheckout(path, origin.git.env);
  return { ...workspaceOf(checkout, branch), emptySubmodules: await submodulePaths(checkout.git) };
}
