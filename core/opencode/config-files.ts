import { existsSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { parse, type ParseError } from "jsonc-parser";
import { ArcherError } from "../protocol/index.ts";
import { userHome, type Env } from "../system/home.ts";
import { decodeText } from "../system/text.ts";
import type { Settings } from "./driver.ts";
import { isSettings, mergeSettings } from "./settings.ts";

const FOLDERS = { STATE: ".local/state", CONFIG: ".config", CACHE: ".cache", DATA: ".local/share" };
const NAMES = ["opencode.json", "opencode.jsonc"];

/** What a repository's config may set. Its plugins and agents could undo Archer's rules. */
const PROJECT_KEYS = /^(provider|(en|dis)abled_providers|small_model|mcp|instructions|skills|compaction|permission)$/;

/** OpenCode has these folders on every system. */
export function opencodeFolder(kind: keyof typeof FOLDERS, env: Env): string {
  return join(env[`XDG_${kind}_HOME`] || join(userHome(env), FOLDERS[kind]), "opencode");
}

export function expandHome(path: string, env: Env): string {
  return path.replace(/^~(?=$|[/\\])/, () => userHome(env));
}

export function parseSettings(text: string, source: string): Settings {
  const errors: ParseError[] = [];
  const settings: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {};
  if (errors.length === 0 && isSettings(settings)) return settings;
  const line = text.slice(0, errors[0]?.offset ?? 0).split("\n").length;
  throw new ArcherError("server", `${source}:${line}: OpenCode's configuration is not a valid JSON object.`, {
    cure: "Mend it and try again.",
  });
}

export function readUserSettings(env: Env): Settings {
  const folders = [opencodeFolder("CONFIG", env), join(userHome(env), ".opencode"), env.OPENCODE_CONFIG_DIR];
  const paths = folders.flatMap((folder) => (folder ? NAMES.map((name) => join(folder, name)) : []));
  return readSettings(env.OPENCODE_CONFIG ? [...paths, env.OPENCODE_CONFIG] : paths, (text) => text);
}

/**
 * OpenCode 1.x writes to a repository whose config it reads: a `$schema` line, and packages under `.opencode`.
 * So it is told not to read it, and gets the settings from here.
 */
export function readProjectSettings(directory: string, env: Env): Settings {
  const own = join(directory, ".opencode");
  const paths = [directory, own].flatMap((folder) => NAMES.map((name) => join(folder, name)));
  const all = readSettings(paths, (text, path) => substitute(text, dirname(path), env));
  const settings = Object.fromEntries(Object.entries(all).filter(([key]) => PROJECT_KEYS.test(key)));
  if (typeof settings.permission === "string") settings.permission = { "*": settings.permission };
  if (Array.isArray(settings.instructions)) {
    const locate = (path: string): string => (/^(https?:|~)/.test(path) ? path : resolve(directory, path));
    const attached = ["AGENTS.md", "CLAUDE.md"].map(locate);
    settings.instructions = settings.instructions
      .map(String)
      .map(locate)
      .filter((path) => !attached.includes(path));
  }
  return mergeSettings(settings, { skills: { paths: [join(own, "skill"), join(own, "skills")] } });
}

function readSettings(paths: string[], prepare: (text: string, path: string) => string): Settings {
  const read = (path: string): Settings => parseSettings(prepare(decodeText(readFileSync(path)), path), path);
  return paths
    .filter((path) => existsSync(path))
    .map(read)
    .reduce(mergeSettings, {});
}

/** Fills in `{env:NAME}` and `{file:path}`, except on a line that is a comment. */
function substitute(text: string, folder: string, env: Env): string {
  return text.replaceAll(/^\s*\/\/.*|\{(env|file):([^}]+)\}/gm, (whole, kind?: string, name = "") => {
    if (!kind) return whole;
    const value = kind === "env" ? env[name] : readFileSync(resolve(folder, expandHome(name, env)), "utf8").trim();
    return JSON.stringify(value ?? "").slice(1, -1);
  });
}
