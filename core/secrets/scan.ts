import { lstat } from "node:fs/promises";
import { join } from "node:path";
import { ifExists } from "../system/files.ts";
import { hasSecretName } from "../system/secret-names.ts";
import { readText } from "../system/text.ts";

/** Never holds the value. */
export interface SecretHit {
  path: string;
  line?: number;
  kind: string;
}

/** Loads the rules ahead of the first commit. */
export async function preloadScanner(): Promise<void> {
  await import("./secretlint.ts");
}

/** `committed` gives a file's content at HEAD, so that what was there already raises no alarm. */
export async function scanForSecrets(
  root: string,
  files: { path: string; isNew: boolean }[],
  committed: (path: string) => Promise<string | undefined>,
): Promise<SecretHit[]> {
  const { findSecrets } = await import("./secretlint.ts");
  const hits: SecretHit[] = [];
  for (const { path, isNew } of files) {
    if (!(await ifExists(lstat(join(root, path))))?.isFile()) continue;
    if (isNew && hasSecretName(path)) hits.push({ path, kind: "a secret's file name" });
    const matches = await findSecrets(await readText(join(root, path)), path);
    const before = matches.length > 0 && !isNew ? await committed(path) : undefined;
    hits.push(
      ...matches.filter(({ value }) => !before?.includes(value)).map(({ line, kind }) => ({ path, line, kind })),
    );
  }
  return hits;
}
