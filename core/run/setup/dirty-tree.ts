import { realpath } from "node:fs/promises";
import { join } from "node:path";
import { createCommit, keepCommit, treeWith, type Checkout, type DirtyFile } from "../../git/index.ts";
import { ArcherError, listSome, plural, type Plan, type RunOptions } from "../../protocol/index.ts";
import { ifExists } from "../../system/files.ts";
import type { RunContext } from "../context.ts";
import { refuseSecrets } from "../secrets.ts";

/** The uncommitted files that go into the first commit. Without `--include-dirty` there may be none. */
export async function filesToInclude(
  { git, root }: Checkout,
  dirty: DirtyFile[],
  plan: Plan,
  { options, prdFile }: { options: RunOptions; prdFile?: string },
): Promise<DirtyFile[]> {
  if (options.worktree) {
    if (!options.includeDirty) return [];
    throw new ArcherError("usage", "--worktree starts from the last commit, so it cannot take --include-dirty.", {
      cure: "Use one of the two.",
    });
  }
  const conflicts = dirty.filter(({ isConflicted }) => isConflicted).map(({ path }) => path);
  if (conflicts.length > 0) {
    throw new ArcherError("repository", `There are unresolved conflicts in ${listSome(conflicts)}.`, {
      cure: "Resolve them and `git add` the files first.",
    });
  }
  if (options.includeDirty) {
    const included = dirty.filter(({ isRepository }) => !isRepository);
    await refuseSecrets(git, included, plan.settings.acceptSecrets);
    return included;
  }
  const prdPath = prdFile && (await ifExists(realpath(prdFile)));
  const files = dirty.map(({ path }) => path).filter((path) => join(root, path) !== prdPath);
  if (files.length === 0) return [];
  throw new ArcherError(
    "dirty-tree",
    `The working tree has ${plural(files.length, "uncommitted file")}: ${listSome(files, 20)}`,
    {
      cure: "Commit or stash first, put them into the first commit with --include-dirty, or leave them be with --worktree.",
      files,
    },
  );
}

/** Hands the files to the first step that is sure to run, and keeps them as they are now. */
export async function includeFiles(
  { recorder, workspace: { git }, files, identity }: RunContext,
  included: DirtyFile[],
): Promise<void> {
  const { id, plan, repository } = recorder.state;
  const first = plan.steps.find((step) => step.kind === "gate" || !step.when) ?? plan.steps[0];
  if (!first || included.length === 0) return;
  const tree = await treeWith(git, files.scratch, repository.start, included);
  const commit = await createCommit(git, {
    tree,
    parent: repository.start,
    identity,
    message: "Uncommitted work from before the run\n",
  });
  await keepCommit(git, id, "included", commit);
  recorder.emit({
    type: "files.included",
    included: { step: first.name, commit, files: included.map(({ path }) => path) },
  });
}
