import { lstatSync } from "node:fs";
import { join } from "node:path";
import { errorCode } from "../system/files.ts";
import type { Git } from "./git.ts";

export interface DirtyFile {
  path: string;
  /** HEAD does not have it. */
  isNew: boolean;
  /** A submodule, or a repository that lies untracked in this one. Its files cannot be committed from here. */
  isRepository: boolean;
  /** Changes whenever the file does. */
  stamp: string;
}

export const GONE = "gone";

/** Everything that differs from HEAD, staged or not, but for ignored files. `refresh` lets git update its index's cache. */
export async function dirtyFiles(git: Git, { refresh = false } = {}): Promise<DirtyFile[]> {
  const args = ["status", "--porcelain=v2", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=none"];
  const files = new Map<string, DirtyFile>();
  for (const entry of await git.fields(args, { env: refresh ? { GIT_OPTIONAL_LOCKS: "1" } : {} })) {
    const fields = entry.split(" ");
    const pathIndex = { "?": 1, "1": 8, u: 10 }[fields[0]!];
    if (pathIndex === undefined) continue;
    const listed = fields.slice(pathIndex).join(" ");
    const path = listed.replace(/\/$/, "");
    const submodule = pathIndex > 1 && fields[2]!.startsWith("S") ? fields[2] : "";
    const isNew = pathIndex === 1 || fields[3] === "000000";
    const stamp = stampOf(join(git.directory, path)) + submodule;
    if (!files.has(path)) files.set(path, { path, isNew, isRepository: submodule !== "" || listed !== path, stamp });
  }
  return [...files.values()];
}

/** Starts with the time of the last change, in nanoseconds. Unlike the modification time, no tool can set it back. */
export function stampOf(path: string): string {
  try {
    const stats = lstatSync(path, { bigint: true, throwIfNoEntry: false });
    return stats ? `${stats.ctimeNs}:${stats.size}:${stats.ino}:${stats.mode}` : GONE;
  } catch (error) {
    if (errorCode(error) === "ENOTDIR") return GONE;
    throw error;
  }
}

/** When a file last changed, in milliseconds. A deleted file tells no time. */
export function changedAt({ stamp }: DirtyFile): number {
  return stamp.startsWith(GONE) ? 0 : Number.parseInt(stamp) / 1e6;
}

export type Snapshot = Record<string, string>;

export async function takeSnapshot(git: Git): Promise<Snapshot> {
  return Object.fromEntries((await dirtyFiles(git)).map(({ path, stamp }) => [path, stamp]));
}

export async function changedSince(git: Git, snapshot: Snapshot): Promise<DirtyFile[]> {
  return (await dirtyFiles(git)).filter(({ path, stamp }) => snapshot[path] !== stamp);
}
