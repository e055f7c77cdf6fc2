import { lstat, open } from "node:fs/promises";
import { join } from "node:path";
import { formatBytes } from "../protocol/index.ts";
import { ifExists } from "../system/files.ts";
import { hasSecretName } from "../system/secret-names.ts";
import { decodeText, readText } from "../system/text.ts";

/** Never holds the value. */
export interface SecretHit {
  path: string;
  line?: number;
  kind: string;
}

type Committed = (path: string) => Promise<string | undefined>;

const LARGEST_TEXT = 100_000_000;
/** As far as git looks to tell a binary file. */
const HEAD_BYTES = 8000;

/** Loads the rules ahead of the first commit. */
export async function preloadScanner(): Promise<void> {
  await import("./secretlint.ts");
}

/** `committed` gives a file's content at HEAD, so that what was there already raises no alarm. */
export async function scanForSecrets(
  root: string,
  files: { path: string; isNew: boolean }[],
  committed: Committed,
): Promise<SecretHit[]> {
  const hits: SecretHit[] = [];
  for (const { path, isNew } of files) {
    const before = async (): Promise<string | undefined> =>
      isNew ? undefined : (await committed(path))?.replaceAll(/\r\n?/g, "\n");
    hits.push(...(await scanFile(join(root, path), path, before)));
  }
  return hits;
}

/** For text that goes into a commit message. */
export async function holdsSecret(text: string): Promise<boolean> {
  const { findSecrets } = await import("./secretlint.ts");
  return (await findSecrets(text, "message.txt")).length > 0;
}

async function scanFile(file: string, path: string, before: () => Promise<string | undefined>): Promise<SecretHit[]> {
  // Of a link git stores only where it leads, and of a submodule only its commit.
  const stats = await ifExists(lstat(file));
  if (!stats?.isFile()) return [];
  const isText = !(await headOf(file)).includes("\0");
  if (isText && stats.size > LARGEST_TEXT) return [{ path, kind: `too large to scan (${formatBytes(stats.size)})` }];
  const text = isText ? await readText(file) : undefined;

  const { findSecrets } = await import("./secretlint.ts");
  const matches = text ? await findSecrets(text, path) : [];
  if (matches.length === 0 && !hasSecretName(path)) return [];
  const old = await before();
  const added = matches.filter(({ value }) => !old?.includes(value));
  if (added.length > 0) return [...new Map(added.map(({ line, kind }) => [line, { path, line, kind }])).values()];
  return hasSecretName(path) && addsLines(text, old) ? [{ path, kind: "a secret's file name" }] : [];
}

async function headOf(file: string): Promise<string> {
  const handle = await open(file);
  try {
    const { buffer, bytesRead } = await handle.read(Buffer.alloc(HEAD_BYTES));
    return decodeText(buffer.subarray(0, bytesRead));
  } finally {
    await handle.close();
  }
}

function addsLines(text: string | undefined, old: string | undefined): boolean {
  if (text === undefined || old === undefined) return true;
  const oldLines = new Set(old.split("\n"));
  return text.split("\n").some((line) => line.trim() !== "" && !oldLines.has(line));
}
