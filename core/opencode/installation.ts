import { accessSync, constants, readFileSync, realpathSync, statSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { ArcherError, oneLine } from "../protocol/index.ts";
import { userHome, type Env } from "../system/home.ts";
import { cachePath, writeCacheFile } from "./cache.ts";
import { expandHome } from "./config-files.ts";
import type { Installation } from "./port.ts";

const INSTALL = "Install it with `npm install -g @opencode/cli`, or name its program in ARCHER_OPENCODE.";
const VERSIONS_FILE = "opencode-versions.json";
/** A first start can take long: the system scans the whole binary. Hosts show the wait. */
const VERSION_TIMEOUT_MS = 30_000;
/** Anything smaller is a launcher, which stays the same when what it launches is upgraded. */
const SMALLEST_BINARY = 1_000_000;

/** It reads synchronously, since the server should start before anything else gets a turn. */
export async function findInstallation(env: Env, given: string | undefined): Promise<Installation> {
  const path = locate(env, given || env.ARCHER_OPENCODE);
  const real = realpathSync(path);
  const version = packagedVersion(real) ?? (await rememberedVersion(path, real, env));
  if (/^[12]\./.test(version)) return { path, version };
  throw new ArcherError("no-opencode", `${path} is OpenCode ${version}, and Archer knows only 1.x and 2.x.`, {
    cure: "Upgrade Archer, or install OpenCode 2.x with `npm install -g @opencode/cli@2`.",
  });
}

/** Finds the program without starting it. */
export function locate(env: Env, given: string | undefined): string {
  const name = expandHome(given || "opencode", env);
  const onPath = (env.PATH ?? env.Path ?? "").split(delimiter).filter(Boolean);
  const folders = /[/\\]/.test(name) ? ["."] : given ? onPath : [...onPath, ...usualFolders(env)];
  const endings = process.platform === "win32" && !/\.(exe|cmd|bat)$/i.test(name) ? [".exe", ".cmd", ".bat"] : [""];
  const path = folders.flatMap((folder) => endings.map((ending) => resolve(folder, name + ending))).find(isProgram);
  if (path) return behindShim(path);
  if (!given) throw new ArcherError("no-opencode", "OpenCode is not installed, or not on PATH.", { cure: INSTALL });
  throw new ArcherError("no-opencode", `OpenCode was to be ${given}, which is no program that can be run.`, {
    cure: "Correct ARCHER_OPENCODE or the editor's setting, or remove it to use the OpenCode on PATH.",
  });
}

/** An editor that was started from the desktop has a shorter PATH than a shell. */
function usualFolders(env: Env): string[] {
  const inHome = [".opencode/bin", ".local/bin", "bin", ".bun/bin", ".volta/bin", ".npm-global/bin", "scoop/shims"];
  const shared = env.APPDATA ? [join(env.APPDATA, "npm")] : ["/opt/homebrew/bin", "/usr/local/bin"];
  return [...inHome.map((folder) => join(userHome(env), folder)), ...shared];
}

/** npm's `.cmd` only starts the binary beside it, which is better started without cmd.exe in between. */
function behindShim(path: string): string {
  const target = /\.cmd$/i.test(path) && /"%(?:~dp0|dp0%)\\([^"]+\.exe)"\s+%\*/i.exec(readFileSync(path, "utf8"))?.[1];
  const binary = target && join(path, "..", ...target.split("\\"));
  return binary && isProgram(binary) ? binary : path;
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Asking takes 1.x half a second, and an installation from npm says it in its manifest. */
function packagedVersion(binary: string): string | undefined {
  const { name = "", version } = readStrings(join(binary, "../../package.json"));
  return /^(opencode-(ai|linux|darwin|windows)|@opencode\/cli)\b/.test(name) ? version : undefined;
}

async function rememberedVersion(path: string, binary: string, env: Env): Promise<string> {
  const { size, mtimeMs } = statSync(binary);
  if (size < SMALLEST_BINARY) return askVersion(path, env);
  const key = `${binary} ${size} ${mtimeMs}`;
  const known = readStrings(cachePath(VERSIONS_FILE, env));
  if (known[key]) return known[key];
  const version = await askVersion(path, env);
  writeCacheFile(VERSIONS_FILE, JSON.stringify({ ...known, [key]: version }), env);
  return version;
}

async function askVersion(path: string, env: Env): Promise<string> {
  const { spawnTree } = await import("../system/processes.ts");
  const { subprocess, end } = spawnTree(path, ["--version"], { env, stdin: "ignore" } as const);
  let isLate = false;
  const timer = setTimeout(() => ((isLate = true), void end(0)), VERSION_TIMEOUT_MS);
  // What a launcher leaves behind may hold its pipes open.
  subprocess.once("exit", () => void end(0));
  const { stdout, stderr, failed, shortMessage } = await subprocess;
  clearTimeout(timer);
  await end(0);
  const version = /^(?:opencode )?v?(\d+\.\d+\.\d\S*)\s*$/im.exec(stdout)?.[1];
  if (version) return version;
  const said = oneLine(stdout || stderr || (failed ? String(shortMessage) : "nothing"));
  const message = isLate
    ? `${path} did not answer \`--version\` in ${VERSION_TIMEOUT_MS / 1000} seconds.`
    : `${path} is no OpenCode that Archer knows: \`--version\` gave ${said}`;
  throw new ArcherError("no-opencode", message, { cure: INSTALL });
}

/** Both files are only a shortcut, so one that cannot be read counts as empty. */
function readStrings(path: string): Record<string, string | undefined> {
  try {
    return { ...JSON.parse(readFileSync(path, "utf8")) };
  } catch {
    return {};
  }
}
