import { readdir } from "node:fs/promises";
import { join } from "node:path";
import which from "which";
import type { Env } from "../../system/home.ts";
import { readText } from "../../system/text.ts";

/** A repository as the search for checks sees it. What cannot be read is empty. */
export interface Project {
  root: string;
  env: Env;
  /** The names in the root. */
  names: string[];
  has(...names: string[]): boolean;
  read(path: string): Promise<string>;
  list(folder: string): Promise<string[]>;
  hasTool(name: string): boolean;
}

export async function openProject(root: string, env: Env): Promise<Project> {
  const list = (folder: string): Promise<string[]> => readdir(join(root, folder)).catch(() => []);
  const names = await list(".");
  return {
    root,
    env,
    names,
    list,
    has: (...wanted) => wanted.some((name) => names.includes(name)),
    read: (path) => readText(join(root, path)).catch(() => ""),
    hasTool: (name) => which.sync(name, { path: env.PATH ?? env.Path, nothrow: true }) !== null,
  };
}
