import { readdir, realpath } from "node:fs/promises";
import { fullAgentName } from "../pipeline/built-ins.ts";
import { problemOf } from "../protocol/index.ts";
import { ifExists, isInside } from "../system/files.ts";
import { decodeText } from "../system/text.ts";
import { promptPath, promptsFolder, readSmallFile, type ConfigFile } from "./files.ts";
import type { Config } from "./merge.ts";
import { fileMistake, type Mistake } from "./mistakes.ts";

/** The prompt files of these agents. A built-in agent's file may go by either of its names. */
export async function readPrompts(
  files: readonly ConfigFile[],
  agents: Config["agents"],
  root: string | undefined,
): Promise<{ prompts: Config["prompts"]; mistakes: Mistake[] }> {
  const mistakes: Mistake[] = [];
  const found = new Map<string, { path: string; within?: string }>();
  for (const file of files) {
    const folder = promptsFolder(file);
    const names = await ifExists(readdir(folder)).catch(
      (error) => void mistakes.push(fileMistake(folder, problemOf(error).message)),
    );
    const stems = (names ?? []).filter((name) => name.endsWith(".md")).map((name) => name.slice(0, -".md".length));
    for (const stem of stems) {
      const agent = fullAgentName(stem);
      if (!agents.has(agent) || (stem !== agent && stems.includes(agent))) continue;
      found.set(agent, { path: promptPath(file, stem), within: file.scope === "project" ? root : undefined });
    }
  }
  const prompts: Config["prompts"] = new Map();
  for (const [agent, { path, within }] of found) {
    const text = await readPrompt(path, within).catch(
      (error) => void mistakes.push(fileMistake(path, problemOf(error).message)),
    );
    prompts.set(agent, { path, text: text ?? "" });
  }
  return { prompts, mistakes };
}

async function readPrompt(path: string, within: string | undefined): Promise<string> {
  const target = await ifExists(realpath(path));
  if (target === undefined) throw new Error("This prompt is a link to a file that does not exist.");
  if (within !== undefined && !isInside(await realpath(within), target))
    throw new Error("A project's prompt cannot be a link to a file outside the repository.");
  const text = decodeText((await readSmallFile(target)) ?? new Uint8Array());
  if (text.trim() === "") throw new Error("This prompt is empty. Write the agent's instructions in it, or delete it.");
  return text;
}
