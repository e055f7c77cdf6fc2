import { lstatSync } from "node:fs";
import { dirname, join } from "node:path";
import { errorCode } from "../system/files.ts";
import type { Git } from "./git.ts";

export interface DirtyFile {
  path: string;
  /** HEAD does not have it. */
  isNew: boolean;
  /** Gone from the disk, or taken out of git with `git rm --cached` and ignored. */
  isDeleted: boolean;
  isConflicted: boolean;
  /** The version in the index, where that is not HEAD's. */
  stagedBlob?: string;
  /** A submodule, or a repository that lies untracked in this one. Its files cannot be committed from here. */
  isRepository: boolean;
  /** Changes whenever the file does. */
  stamp: string;
}

const GONE = "gone";

/** Everything that differs from HEAD, staged or not, but for ignored files. `refresh` lets git update its index's cache. */
export async function dirtyFiles(git: Git, { refresh = false } = {}): Promise<DirtyFile[]> {
  const args = ["status", "--porcelain=v2", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=none"];
  const files = new Map<string, DirtyFile>();
  for (const entry of await git.fields(args, { env: refresh ? { GIT_OPTIONAL_LOCKS: "1" } : {} })) {
    const file = parseEntry(git, entry);
    if (!file) continue;
    // A file that is out of the index but on disk is listed twice: as deleted, then as untracked.
    files.set(file.path, files.has(file.path) ? { ...file, isNew: false } : file);
  }
  return [...files.values()];
}

function parseEntry(git: Git, entry: string): DirtyFile | undefined {
  const fields = entry.split(" ");
  const [kind, states = "", submodule, headMode, , , , indexBlob] = fields;
  const pathIndex = { "?": 1, "1": 8, u: 10 }[kind!];
  if (pathIndex === undefined) return undefined;
  const listed = fields.slice(pathIndex).join(" ");
  const path = listed.replace(/\/$/, "");
  const isSubmodule = kind !== "?" && submodule!.startsWith("S");
  const isDeleted = kind === "1" && states.includes("D");
  return {
    path,
    isNew: kind === "?" || headMode === "000000",
    isDeleted,
    isConflicted: kind === "u",
    stagedBlob: kind === "1" && "AMT".includes(states[0]!) ? indexBlob : undefined,
    isRepository: isSubmodule || listed !== path,
    stamp: isDeleted ? GONE : stampOf(join(git.directory, path)) + (isSubmodule ? submodule : ""),
  };
}

/** Those of these files that differ from HEAD though git does not say so: ignored ones, and those it assumes unchanged. */
export async function hiddenChanges(git: Git, paths: string[]): Promise<string[]> {
  const files = paths.filter(
    (path) =>
      !/[\r\n]|^"/.test(path) &&
      stampOf(join(git.directory, path)) !== GONE &&
      lstatSync(join(git.directory, path)).isFile(),
  );
  if (files.length === 0) return [];
  const lines = (prefix: string): string => files.map((path) => `${prefix}${path}\n`).join("");
  const [onDisk, committed] = await Promise.all([
    git.lines(["hash-object", "--stdin-paths"], { input: lines("") }),
    git.lines(["cat-file", "--batch-check=%(objectname)"], { input: lines("HEAD:") }),
  ]);
  return files.filter((_, index) => onDisk[index] !== committed[index]);
}

export async function ignoredAmong(git: Git, paths: string[]): Promise<string[]> {
  if (paths.length === 0) return [];
  return git.fields(["check-ignore", "-z", "--stdin"], { input: `${paths.join("\0")}\0`, answers: [1] });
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

/** When a file last changed, in milliseconds. For one that is gone, that is when its folder last did. */
export function changedAt(path: string): number {
  const stamp = stampOf(path);
  return stamp === GONE ? changedAt(dirname(path)) : Number.parseInt(stamp) / 1e6;
}

export type Snapshot = Record<string, string>;

export async function takeSnapshot(git: Git): Promise<Snapshot> {
  return Object.fromEntries((await dirtyFiles(git)).map(({ path, stamp }) => [path, stamp]));
}

export async function changedSince(git: Git, snapshot: Snapshot): Promise<DirtyFile[]> {
  return (await dirtyFiles(git)).filter(({ path, stamp }) => snapshot[path] !== stamp);
}
