import { readFile, realpath, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { ArcherError, formatBytes } from "../protocol/index.ts";
import { ifExists } from "../system/files.ts";
import { archerHome, type Env } from "../system/home.ts";

export type Scope = "global" | "project";

export interface Where {
  env: Env;
  /** The repository's root. Without one there is no project file. */
  root?: string;
}

export interface ConfigFile {
  scope: Scope;
  path: string;
}

const LARGEST_FILE = 1024 * 1024;

/** The global file, then the project's. Where the repository is the home folder, the two are one: the user's own. */
export async function configFiles({ env, root }: Where): Promise<ConfigFile[]> {
  const home = archerHome(env);
  const global: ConfigFile = { scope: "global", path: join(home, "config.yaml") };
  if (root === undefined) return [global];
  const [realRoot, realHome] = await Promise.all(
    [root, dirname(home)].map(async (path) => (await ifExists(realpath(path))) ?? path),
  );
  return realRoot === realHome ? [global] : [global, { scope: "project", path: join(root, ".archer", "config.yaml") }];
}

export function promptsFolder(file: ConfigFile): string {
  return join(dirname(file.path), "agents");
}

/** A config or a prompt. Its size is looked at first, which also keeps a pipe or a device from being read. */
export async function readSmallFile(path: string): Promise<Buffer | undefined> {
  const stats = await ifExists(stat(path));
  if (!stats) return undefined;
  if (!stats.isFile()) throw new ArcherError("config", "This is not a regular file.");
  checkSize(stats.size);
  return readFile(path);
}

export function checkSize(bytes: number): void {
  if (bytes > LARGEST_FILE)
    throw new ArcherError("config", `The file has ${formatBytes(bytes)}, and the limit is 1 MB.`);
}

export function promptPath(file: ConfigFile, agent: string): string {
  return join(promptsFolder(file), `${agent}.md`);
}
