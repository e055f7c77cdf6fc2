import { readdir, realpath } from "node:fs/promises";
import { join } from "node:path";
import { fullAgentName } from "../pipeline/built-ins.ts";
import { problemOf } from "../protocol/index.ts";
import { ifExists, isInside } from "../system/files.ts";
import { hasSecretName } from "../system/secret-names.ts";
import { decodeText } from "../system/text.ts";
import { promptPath, promptsFolder, readSmallFile, type ConfigFile, type Scope } from "./files.ts";
import type { Config } from "./merge.ts";
import { fileMistake, type Mistake } from "./mistakes.ts";

/** The prompt files of these agents. A built-in agent's file may go by either of its names. */
export async function readPrompts(
  files: readonly ConfigFile[],
  agents: Config["agents"],
  root: string | undefined,
): Promise<{ prompts: Config["prompts"]; mistakes: Mistake[] }> {
  const mistakes: Mistake[] = [];
  const found = new Map<string, { path: string; origin: Scope }>();
  for (const file of files) {
    const folder = promptsFolder(file);
    const names = await ifExists(readdir(folder)).catch(
      (error) => void mistakes.push(fileMistake(folder, problemOf(error).message)),
    );
    mistakes.push(...(names ?? []).flatMap((name) => misnamedPrompt(folder, name, agents)));
    const stems = (names ?? []).filter((name) => name.endsWith(".md")).map((name) => name.slice(0, -".md".length));
    for (const stem of stems) {
      const agent = fullAgentName(stem);
      if (!agents.has(agent) || (stem !== agent && stems.includes(agent))) continue;
      found.set(agent, { path: promptPath(file, stem), origin: file.scope });
    }
  }
  const prompts: Config["prompts"] = new Map();
  for (const [agent, { path, origin }] of found) {
    const text = await readPrompt(path, origin === "project" ? root : undefined).catch(
      (error) => void mistakes.push(fileMistake(path, problemOf(error).message)),
    );
    prompts.set(agent, { path, origin, text: text ?? "" });
  }
  return { prompts, mistakes };
}

/** `Tests.md` or `tests.md.txt` would be passed over in silence. */
function misnamedPrompt(folder: string, name: string, agents: Config["agents"]): Mistake[] {
  const [, stem = "", ending] = /^(.*)(\.md(?:\.txt)?)$/i.exec(name) ?? [];
  const meant = [stem, stem.toLowerCase()].find((spelling) => agents.has(fullAgentName(spelling)));
  if (meant === undefined || (meant === stem && ending === ".md")) return [];
  return [fileMistake(join(folder, name), `Archer reads ${meant}.md, not ${name}. Rename this file.`)];
}

async function readPrompt(path: string, within: string | undefined): Promise<string> {
  const target = await ifExists(realpath(path));
  if (target === undefined) throw new Error("This prompt is a link to a file that does not exist.");
  const root = within && (await realpath(within));
  if (root && !isInside(root, target))
    throw new Error("A project's prompt cannot be a link to a file outside the repository.");
  if (root && (hasSecretName(target) || isInside(join(root, ".git"), target)))
    throw new Error("A project's prompt cannot be a link to a file that may hold a secret.");
  const text = decodeText((await readSmallFile(target)) ?? new Uint8Array());
  if (text.trim() === "") throw new Error("This prompt is empty. Write the agent's instructions in it, or delete it.");
  return text;
}
