import { readFile } from "node:fs/promises";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

/** Text as a person saved it, with LF line ends. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes).replaceAll(/\r\n?/g, "\n");
}

export async function readText(path: string): Promise<string> {
  return decodeText(await readFile(path));
}
