import { lstatSync, readdirSync, readFileSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { decodeText } from "../system/text.ts";

/** All that a decision learns from outside its arguments. What cannot be looked at counts as absent. */
export interface Disk {
  /** Follows links. */
  kindOf: (path: string) => "file" | "folder" | undefined;
  /** For a path that exists. */
  realPath: (path: string) => string | undefined;
  linkTarget: (path: string) => string | undefined;
  /** A link to a folder is not a folder here. */
  list: (folder: string) => { name: string; isFolder: boolean }[];
  /** For small files only. */
  text: (path: string) => string | undefined;
}

const LARGEST_TEXT = 500_000;

export const realDisk: Disk = {
  kindOf: (path) =>
    attempt(() => {
      const stats = statSync(path, { throwIfNoEntry: false });
      return stats && (stats.isDirectory() ? "folder" : "file");
    }),
  realPath: (path) => attempt(() => realpathSync.native(path)),
  linkTarget: (path) =>
    attempt(() => (lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ? readlinkSync(path) : undefined)),
  list: (folder) =>
    attempt(() =>
      readdirSync(folder, { withFileTypes: true }).map((entry) => ({
        name: entry.name,
        isFolder: entry.isDirectory(),
      })),
    ) ?? [],
  text: (path) =>
    attempt(() => {
      const stats = statSync(path);
      return stats.isFile() && stats.size <= LARGEST_TEXT ? decodeText(readFileSync(path)) : undefined;
    }),
};

/** For one decision, in which a loop may ask the same many times. */
export function remembering(disk: Disk): Disk {
  const once = <T>(look: (path: string) => T): ((path: string) => T) => {
    const answers = new Map<string, T>();
    return (path) => (answers.has(path) ? answers : answers.set(path, look(path))).get(path) as T;
  };
  const { kindOf, realPath, linkTarget, list, text } = disk;
  return {
    kindOf: once(kindOf),
    realPath: once(realPath),
    linkTarget: once(linkTarget),
    list: once(list),
    text: once(text),
  };
}

function attempt<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}
