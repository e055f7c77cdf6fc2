import { randomUUID } from "node:crypto";
import { renameSync, rmSync, writeFileSync } from "node:fs";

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
    renameSync(draft, file);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}
