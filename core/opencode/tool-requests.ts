import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import { singleQuoted, type Todo, type ToolRequest } from "../protocol/index.ts";
import { isInside, withDriveLetter } from "../system/files.ts";
import type { Env } from "../system/home.ts";
import { hasSecretName } from "../system/secret-names.ts";
import { expandHome, opencodeFolder } from "./config-files.ts";
import type { ToolCall, ToolInput } from "./plugin/messages.ts";

type Kind = "shell" | "write" | "patch" | "read" | "fetch" | "subagent" | "harmless";

/** The tools of both versions. Any other is foreign. */
const KINDS = new Map<string, Kind>([
  ["bash", "shell"],
  ["shell", "shell"],
  ["write", "write"],
  ["edit", "write"],
  ["apply_patch", "patch"],
  ["patch", "patch"],
  ["read", "read"],
  ["glob", "read"],
  ["grep", "read"],
  ["webfetch", "fetch"],
  ["task", "subagent"],
  ["subagent", "subagent"],
  ["todowrite", "harmless"],
  ["skill", "harmless"],
  ["invalid", "harmless"],
]);

const TODO_STATUSES: Record<string, Todo["status"]> = {
  in_progress: "active",
  completed: "done",
  cancelled: "cancelled",
};

export interface Place {
  directory: string;
  env: Env;
}

export function kindOf(tool: string): Kind | undefined {
  return KINDS.get(tool);
}

/** What must be authorized before the call runs, if anything. It throws where the input does not say what it would do. */
export function requestOf({ tool, input }: ToolCall, place: Place): ToolRequest | undefined {
  const locate = (path: string): string => resolve(place.directory, expandHome(path, place.env));
  const required = (name: string): string => {
    if (typeof input[name] === "string") return input[name];
    throw new Error(`The ${tool} tool needs "${name}", as a string.`);
  };
  // The versions name this argument differently, and each ignores the other's name.
  const paths = stringsOf(input, "filePath", "path").map(locate);
  switch (kindOf(tool)) {
    case "shell": {
      const [workdir = "."] = stringsOf(input, "workdir");
      return { kind: "shell", command: required("command"), cwd: locate(withDriveLetter(workdir)) };
    }
    case "write":
      if (paths.length === 0) throw new Error(`The ${tool} tool needs the path of a file.`);
      return { kind: "write", paths };
    case "patch":
      return { kind: "write", paths: patchedFiles(required("patchText")).map(locate) };
    case "read":
      return reading([...paths, ...stringsOf(input, "include").filter(hasSecretName).map(locate)], place);
    case "subagent":
      // 1.x attaches the files that the prompt mentions, with no call of a tool.
      return tool === "task"
        ? reading(mentionsIn(required("prompt")).map(locate).filter(existsSync), place)
        : undefined;
    case "fetch":
      return { kind: "fetch", url: required("url") };
    case undefined:
      return { kind: "other", tool, detail: JSON.stringify(input) };
    default:
      return undefined;
  }
}

/** A few words on what the call is about. */
export function detailOf({ tool, input }: ToolCall, directory: string): string {
  const [patch] = stringsOf(input, "patchText");
  const [subject = ""] = stringsOf(input, "command", "pattern", "filePath", "path", "url", "description", "name", "id");
  const detail = patch === undefined ? subject : patchedFiles(patch).join(", ");
  return kindOf(tool) === "shell" ? detail : detail.replaceAll(join(directory, "/"), "");
}

export function todosOf({ tool, input }: ToolCall): Todo[] | undefined {
  if (tool !== "todowrite" || !Array.isArray(input.todos)) return undefined;
  return input.todos.map((todo) => ({ text: String(todo?.content), status: TODO_STATUSES[todo?.status] ?? "pending" }));
}

/** Whether a command goes on after its call has returned. */
export function outlastsCall({ tool, input }: ToolCall): boolean {
  const unquoted = String(input.command).replaceAll(/\\.|'[^']*'|"(?:\\.|[^"\\])*"/gs, "");
  return kindOf(tool) === "shell" && (input.background === true || /(?<![&>|<])&(?![&>])/.test(unquoted));
}

/**
 * When one of OpenCode's own background jobs ends it starts a new turn, and the user's background service would take
 * the job over. So a subagent runs in the foreground, and a command goes into the shell's own background.
 */
export function withoutBackgroundJob({ tool, input }: ToolCall, env: Env): ToolInput {
  if (!input.background || kindOf(tool) === undefined) return {};
  if (kindOf(tool) !== "shell" || process.platform === "win32") return { background: false };
  const folder = join(opencodeFolder("DATA", env), "tool-output");
  mkdirSync(folder, { recursive: true });
  const log = singleQuoted(join(folder, `tool_${randomUUID()}`));
  const notice = "'It runs until you answer, and you will not hear when it ends. Its output is in'";
  return {
    background: false,
    command: `(eval ${singleQuoted(String(input.command))}) >${log} 2>&1 & echo ${notice} ${log}`,
  };
}

function stringsOf(input: ToolInput, ...names: string[]): string[] {
  return names.map((name) => input[name]).filter((value) => typeof value === "string");
}

function patchedFiles(patch: string): string[] {
  const headers = patch.matchAll(/^\s*\*\*\* (?:(?:Add|Update|Delete) File|Move to):([^\n]*)/gm);
  return [...new Set(Array.from(headers, ([, path]) => path!.trim()))];
}

function mentionsIn(prompt: string): string[] {
  return Array.from(prompt.matchAll(/(?<![\w`])@(\.?(?:\.?[^\s`,.])+)/g), ([, name]) => name!);
}

function reading(paths: string[], place: Place): ToolRequest | undefined {
  const guarded = paths.filter((path) => isGuarded(path, place));
  return guarded.length > 0 ? { kind: "read", paths: guarded } : undefined;
}

/** OpenCode saves long output in its data folder and tells the agent to read it there. */
function isGuarded(path: string, { directory, env }: Place): boolean {
  const data = opencodeFolder("DATA", env);
  const open = [directory, join(data, "tool-output"), join(data, "shell")].map(realPathOf);
  const real = realPathOf(path);
  return hasSecretName(path) || hasSecretName(real) || !open.some((folder) => isInside(folder, real));
}

function realPathOf(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return path;
  }
}
