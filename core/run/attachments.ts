import { readdir, readFile, realpath, stat, writeFile } from "node:fs/promises";
import { extname, join, relative, resolve, sep } from "node:path";
import type { Attachment } from "../opencode/index.ts";
import { ArcherError, formatBytes, type Sourced } from "../protocol/index.ts";
import type { RunFiles } from "../runs/index.ts";
import { ifExists, isInside } from "../system/files.ts";
import { hasSecretName } from "../system/secret-names.ts";
import { decodeText } from "../system/text.ts";

const MOST_BYTES = 20_000_000;
const MOST_FILES = 500;
const RULE_FILES = [".archer/rules.md", "AGENTS.md", "CLAUDE.md"];
const UNWALKED = new Set([".git", "node_modules", ".DS_Store"]);
const MEDIA_TYPES: Record<string, string> = {
  ".png": "image/png",
  ".jpg": "image/jpeg",
  ".jpeg": "image/jpeg",
  ".gif": "image/gif",
  ".webp": "image/webp",
  ".pdf": "application/pdf",
};

export function textAttachment(name: string, text: string): Attachment {
  return { name, mime: "text/plain", content: Buffer.from(text) };
}

/** Each from the first folder that has it, and the same text only once. A link may not lead out of the repository. */
export async function readRuleFiles(roots: string[]): Promise<Attachment[]> {
  const texts = new Map<string, string>();
  for (const name of RULE_FILES) {
    const places = await Promise.all([...new Set(roots)].map((root) => ifExists(realpath(join(root, name)))));
    const path = places.find((place) => place && !hasSecretName(place) && roots.some((root) => isInside(root, place)));
    const text = path && (await stat(path)).isFile() ? decodeText(await readFile(path)) : "";
    if (text.trim() && !texts.has(text)) texts.set(text, name);
  }
  return [...texts].map(([text, name]) => textAttachment(name, text));
}

/** `skipped` names the files of attached folders that cannot go to a model, each with the reason. */
export async function readAttachments(
  root: string,
  sources: readonly Sourced[],
): Promise<{ attachments: Attachment[]; skipped: string[] }> {
  const attachments = new Map<string, Attachment>();
  const skipped: string[] = [];
  for (const source of sources) {
    const top = resolve(root, source.value);
    for (const { path, real } of await filesOf(root, source)) {
      const name = isInside(root, path) ? relative(root, path).replaceAll(sep, "/") : path;
      // Only the user's own naming of the very file sends a secret.
      const isSecret = hasSecretName(real) && (path !== top || source.origin === "project");
      const attachment = isSecret ? undefined : toAttachment(name, await readFile(real));
      const fault = isSecret ? "has the name of a secret" : "is neither text, an image nor a PDF";
      if (attachment) attachments.set(real, attachments.get(real) ?? attachment);
      else if (path === top) throw refusal(source, fault);
      else skipped.push(`${name} ${fault}`);
    }
  }
  return { attachments: [...attachments.values()], skipped };
}

function toAttachment(name: string, content: Buffer): Attachment | undefined {
  const mime = MEDIA_TYPES[extname(name).toLowerCase()];
  if (mime) return { name, mime, content };
  const text = decodeText(content);
  return text.includes("\0") ? undefined : textAttachment(name, text);
}

async function filesOf(root: string, source: Sourced): Promise<{ path: string; real: string }[]> {
  const files: { path: string; real: string }[] = [];
  const seen = new Set<string>();
  const paths = [resolve(root, source.value)];
  let bytes = 0;
  for (const path of paths) {
    const real = await ifExists(realpath(path));
    if (!real && path === paths[0]) throw refusal(source, `does not exist (looked for ${path})`);
    if (!real || seen.has(real)) continue;
    seen.add(real);
    if (source.origin === "project" && (!isInside(root, real) || isInside(join(root, ".git"), real))) {
      throw refusal(source, `leads outside the repository's files, to ${real}`);
    }
    const stats = await stat(real);
    if (stats.isDirectory()) {
      for (const name of (await readdir(real)).sort()) if (!UNWALKED.has(name)) paths.push(join(path, name));
    } else if (stats.isFile()) {
      bytes += stats.size;
      if (bytes > MOST_BYTES) throw refusal(source, `is larger than the limit of ${formatBytes(MOST_BYTES)}`);
      if (files.push({ path, real }) > MOST_FILES)
        throw refusal(source, `holds more than the limit of ${MOST_FILES} files`);
    } else if (path === paths[0]) throw refusal(source, "is neither a file nor a folder");
  }
  return files;
}

function refusal({ value, origin }: Sourced, fault: string): ArcherError {
  const place = origin === "flag" ? "--file" : `attachments in the ${origin} config`;
  return new ArcherError(origin === "flag" ? "usage" : "config", `The attachment ${value} ${fault}.`, {
    cure: `Change or remove it in ${place}.`,
  });
}

/** A resume gets the same attachments, whatever has become of their files. */
export async function storeAttachments(files: RunFiles, attachments: Attachment[]): Promise<void> {
  const index = JSON.stringify(attachments.map(({ name, mime }) => ({ name, mime })));
  const contents = attachments.map(({ content }, number) => writeFile(files.attachment(number), content));
  await Promise.all([writeFile(files.attachment("index.json"), index), ...contents]);
}

export async function storedAttachments(files: RunFiles): Promise<Attachment[]> {
  const index = JSON.parse(await readFile(files.attachment("index.json"), "utf8")) as Omit<Attachment, "content">[];
  return Promise.all(
    index.map(async (entry, number) => ({ ...entry, content: await readFile(files.attachment(number)) })),
  );
}
