import { readdir } from "node:fs/promises";
import { join } from "node:path";
import which from "which";
import type { Env } from "../../system/home.ts";
import { readText } from "../../system/text.ts";

/** A repository, or a project in one of its folders, as the search for checks sees it. What cannot be read is empty. */
export interface Project {
  root: string;
  env: Env;
  /** The names in the root. */
  names: string[];
  folders: string[];
  /** For a project in a folder: the repository, whose package manager and environment it may share. */
  top?: Project;
  has(...names: string[]): boolean;
  read(path: string): Promise<string>;
  list(folder: string): Promise<string[]>;
  hasTool(name: string): boolean;
}

export async function openProject(root: string, env: Env, top?: Project): Promise<Project> {
  const entries = await readdir(root, { withFileTypes: true }).catch(() => []);
  const names = entries.map(({ name }) => name);
  return {
    root,
    env,
    names,
    folders: entries.filter((entry) => entry.isDirectory()).map(({ name }) => name),
    top,
    list: (folder) => readdir(join(root, folder)).catch(() => []),
    has: (...wanted) => wanted.some((name) => names.includes(name)),
    read: (path) => readText(join(root, path)).catch(() => ""),
    hasTool: (name) => which.sync(name, { path: env.PATH ?? env.Path, nothrow: true }) !== null,
  };
}
