import { blobSizes, filePatches, treeChanges, writePatch, type Git } from "../git/index.ts";
import { composeDiff, filesToShow, isSecret, type SizedChange } from "../prompts/diff-budget.ts";
import { pathsOf, type CommitRange, type FileChange } from "../protocol/index.ts";

/** What git has to be asked for a diff of at most about `budget` bytes. */
export interface BudgetedDiff {
  range: CommitRange;
  budget: number;
  changes: SizedChange[];
  patches: Map<string, string>;
}

export async function budgetedDiff(
  git: Git,
  range: CommitRange,
  { budget, fullDiff }: { budget: number; fullDiff: string },
): Promise<string> {
  return finishDiff(git, await readBudgetedDiff(git, range, budget), fullDiff);
}

export async function readBudgetedDiff(git: Git, range: CommitRange, budget: number): Promise<BudgetedDiff> {
  const listed = await treeChanges(git, range);
  const sizes = await blobSizes(
    git,
    listed.flatMap(({ blob, oldBlob }) => [blob, oldBlob]),
  );
  const changes = listed.map((change, index) => ({
    ...change,
    size: Math.max(sizes[index * 2]!, sizes[index * 2 + 1]!),
  }));
  return { range, budget, changes, patches: await filePatches(git, range, filesToShow(changes, budget)) };
}

/** Where source is left out of the text, the whole diff is written to `fullDiff`. */
export async function finishDiff(
  git: Git,
  { range, budget, changes, patches }: BudgetedDiff,
  fullDiff: string,
): Promise<string> {
  const { text, isCut } = composeDiff(changes, patches, { budget, fullDiff });
  if (isCut) await writePatchForAgent(git, range, changes, fullDiff);
  return text;
}

/** An agent may read the file, so it leaves out those of the `changes` that have a secret's name. */
export function writePatchForAgent(git: Git, range: CommitRange, changes: FileChange[], file: string): Promise<void> {
  return writePatch(git, range, file, changes.filter(isSecret).flatMap(pathsOf));
}
