import { blobSizes, filePatches, treeChanges, writePatch, type Git } from "../git/index.ts";
import { composeDiff, filesToShow, isSecret } from "../prompts/diff-budget.ts";
import { pathsOf, type CommitRange, type FileChange } from "../protocol/index.ts";

/** A diff of at most about `budget` bytes. Where source is left out, the whole diff is written to `fullDiff`. */
export async function budgetedDiff(
  git: Git,
  range: CommitRange,
  limits: { budget: number; fullDiff: string },
): Promise<string> {
  const changes = await treeChanges(git, range);
  const sizes = await blobSizes(
    git,
    changes.flatMap(({ blob, oldBlob }) => [blob, oldBlob]),
  );
  const sized = changes.map((change, index) => ({
    ...change,
    size: Math.max(sizes[index * 2]!, sizes[index * 2 + 1]!),
  }));
  const { text, isCut } = composeDiff(sized, await filePatches(git, range, filesToShow(sized, limits.budget)), limits);
  if (isCut) await writePatchForAgent(git, range, changes, limits.fullDiff);
  return text;
}

/** An agent may read the file, so it leaves out those of the `changes` that have a secret's name. */
export function writePatchForAgent(git: Git, range: CommitRange, changes: FileChange[], file: string): Promise<void> {
  return writePatch(git, range, file, changes.filter(isSecret).flatMap(pathsOf));
}
