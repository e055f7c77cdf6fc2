import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { archerHome, type Env } from "../system/home.ts";
import { replaceFile } from "../system/replace-file.ts";

export function cachePath(name: string, env: Env): string {
  return join(archerHome(env), "cache", name);
}

/** Gives the file's path, or undefined where it cannot be written: a cache only saves time. */
export function writeCacheFile(name: string, content: string, env: Env): string | undefined {
  const path = cachePath(name, env);
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    replaceFile(path, content);
    return path;
  } catch {
    return undefined;
  }
}
