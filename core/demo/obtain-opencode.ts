import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { locate } from "../opencode/installation.ts";
import { ArcherError, oneLine } from "../protocol/index.ts";
import { userHome, type Env } from "../system/home.ts";
import { spawnTree } from "../system/processes.ts";
import { createOfflineHome } from "./offline.ts";

/** The release that Archer's own tests run on. */
const PACKAGE = { name: "@opencode/cli", version: "2.2.5" };
const PROGRAM = join("node_modules", PACKAGE.name, "bin", "opencode.exe");

/** The path of the user's OpenCode, which is not started here, or else of a copy from npm. */
export async function obtainOpenCode(env: Env, onNotice: (text: string) => void): Promise<string> {
  try {
    return locate(env, env.ARCHER_OPENCODE);
  } catch (error) {
    if (env.ARCHER_OPENCODE) throw error;
  }
  const cache = env.XDG_CACHE_HOME || env.LOCALAPPDATA || join(userHome(env), ".cache");
  const folder = join(cache, "archer", `opencode-${PACKAGE.version}`);
  if (existsSync(join(folder, PROGRAM))) {
    onNotice(`OpenCode is not installed. The demo uses its own copy, in ${folder}.`);
  } else {
    onNotice(`OpenCode is not installed. Getting a copy for the demo through npm, into ${folder}. It is large.`);
    await install(folder, env);
  }
  return join(folder, PROGRAM);
}

/** The folder appears only when it is whole. */
async function install(folder: string, env: Env): Promise<void> {
  await mkdir(dirname(folder), { recursive: true });
  const staging = await mkdtemp(`${folder}-`);
  try {
    const manifest = { dependencies: { [PACKAGE.name]: PACKAGE.version }, allowScripts: { [PACKAGE.name]: true } };
    await writeFile(join(staging, "package.json"), JSON.stringify(manifest));
    // The package's installer fetches the one binary that fits. As optional packages, npm would fetch up to four.
    const install = ["install", "--prefix", staging, "--omit=optional", "--loglevel=error", "--no-audit", "--no-fund"];
    await run("npm", install, env);
    await run(join(staging, PROGRAM), ["--version"], await createOfflineHome(join(staging, "home"), {}, env));
    await rm(folder, { recursive: true, force: true });
    await rename(staging, folder);
  } finally {
    await rm(staging, { recursive: true, force: true });
  }
}

async function run(file: string, args: string[], env: Env): Promise<void> {
  const tree = spawnTree(file, args, { env, stdin: "ignore" } as const);
  const { failed, stderr, shortMessage } = await tree.subprocess;
  await tree.end();
  if (!failed) return;
  throw new ArcherError("no-opencode", `Could not get OpenCode: ${oneLine(stderr || String(shortMessage), 500)}`, {
    cure: "Install OpenCode from https://opencode.ai, then start the demo again.",
  });
}
