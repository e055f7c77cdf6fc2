import { randomUUID } from "node:crypto";
import { renameSync, rmSync, writeFileSync } from "node:fs";
import { errorCode } from "./files.ts";

/**
 * Leaves the old file or the new one, never a part. write-file-atomic does not notice a short write, so on a
 * disk that fills up it would put a cut file in the old one's place.
 */
export function replaceFile(
  file: string,
  content: string | Uint8Array,
  options: { mode?: number; flush?: boolean } = {},
): void {
  const draft = `${file}.${randomUUID()}`;
  try {
    writeFileSync(draft, content, options);
    renameOver(draft, file);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

/** Windows does not replace a file that someone is reading, but lets it be moved aside. */
function renameOver(draft: string, file: string): void {
  try {
    renameSync(draft, file);
  } catch (error) {
    if (process.platform !== "win32" || errorCode(error) !== "EPERM") throw error;
    const old = `${draft}.old`;
    renameSync(file, old);
    try {
      renameSync(draft, file);
    } catch {
      renameSync(old, file);
      throw error;
    }
    rmSync(old);
  }
}
