import { chmod, mkdir, realpath, stat } from "node:fs/promises";
import { dirname } from "node:path";
import { getBOMEncoding, legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { ArcherError, problemOf } from "../../protocol/index.ts";
import { replaceFile } from "../../system/replace-file.ts";
import { readSmallFile, type ConfigFile } from "../files.ts";

/** A config file as it was read. Without `text`, it does not exist. */
export interface StoredConfig extends ConfigFile {
  /** With the file's own line ends. */
  text?: string;
  bytes?: Buffer;
}

export async function readStored({ scope, path }: ConfigFile): Promise<StoredConfig> {
  const bytes = await readSmallFile(path).catch((error: unknown) => {
    throw new ArcherError("config", `${path}: ${problemOf(error).message}`);
  });
  return { scope, path, bytes, text: bytes && legacyHookDecode(bytes) };
}

/** Writes atomically and in the file's own encoding, unless the file is no longer what was read. */
export async function saveStored(stored: StoredConfig, text: string): Promise<StoredConfig> {
  const { path, scope, bytes: original } = stored;
  if (original && !encodeLike(original, stored.text ?? "").equals(original)) {
    throw new ArcherError("refused", `${path} is neither UTF-8 nor UTF-16, so saving would spoil some characters.`, {
      cure: "Save it as UTF-8 in an editor.",
    });
  }
  const { bytes: current } = await readStored(stored);
  if (current && original ? !current.equals(original) : current !== original) {
    throw new ArcherError("refused", `${path} was changed by something else meanwhile, and is left as it is.`, {
      cure: "Load it again and repeat your change.",
    });
  }
  const bytes = encodeLike(original, text);
  // The global folder holds the runs too, which are private.
  await mkdir(dirname(path), { recursive: true, mode: scope === "global" ? 0o700 : undefined });
  const [target, mode] = current ? [await realpath(path), (await stat(path)).mode] : [path, 0o666];
  replaceFile(target, bytes, { mode, flush: true });
  // A new file's mode goes through the umask.
  if (current) await chmod(target, mode);
  return { scope, path, bytes, text };
}

function encodeLike(original: Buffer | undefined, text: string): Buffer {
  const encoding = original && getBOMEncoding(original);
  if (!encoding) return Buffer.from(text);
  const bytes = Buffer.from(`\ufeff${text}`, encoding === "utf-8" ? "utf8" : "utf16le");
  return encoding === "utf-16be" ? bytes.swap16() : bytes;
}
