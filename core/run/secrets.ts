import { readBlob, type DirtyFile, type Git } from "../git/index.ts";
import { ArcherError, oneLine, shellWord } from "../protocol/index.ts";
import { scanForSecrets } from "../secrets/index.ts";
import { decodeText } from "../system/text.ts";

const MOST_HITS_NAMED = 20;

/** Comes before any of these files is stored in git. */
export async function refuseSecrets(git: Git, files: DirtyFile[], accepted: readonly string[]): Promise<void> {
  const candidates = files.filter(({ path, isDeleted }) => !isDeleted && !accepted.includes(path));
  const hits = await scanForSecrets(git.directory, candidates, async (path) => {
    const committed = await readBlob(git, "HEAD", path);
    return committed && decodeText(committed);
  });
  if (hits.length === 0) return;
  const places = hits
    .slice(0, MOST_HITS_NAMED)
    .map(({ path, line, kind }) => `  ${oneLine(path)}${line ? `:${line}` : ""}: ${kind}`);
  const paths = [...new Set(hits.map(({ path }) => path))];
  throw new ArcherError(
    "secret",
    [
      `This looks like a secret, so nothing was staged or committed. The files are kept in ${git.directory}:`,
      ...places,
    ].join("\n"),
    {
      files: paths,
      cure: `Delete the secret, or add its file to .gitignore, and go on. If it is a false alarm, go on with --accept-secret ${shellWord(paths[0]!)}`,
    },
  );
}
