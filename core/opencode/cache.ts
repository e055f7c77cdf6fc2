import { mkdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { archerHome, type Env } from "../system/home.ts";

export function cachePath(name: string, env: Env): string {
  return join(archerHome(env), "cache", name);
}

/** Gives the file's path. */
export async function writeCacheFile(name: string, content: unknown, env: Env): Promise<string> {
  const path = cachePath(name, env);
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  await writeFileAtomic(path, JSON.stringify(content), { fsync: false });
  return path;
}
