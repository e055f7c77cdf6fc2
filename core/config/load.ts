import { stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { problemOf } from "../protocol/index.ts";
import { ifExists } from "../system/files.ts";
import { userHome } from "../system/home.ts";
import { decodeText } from "../system/text.ts";
import { checkNames, firstFlaws } from "./check-names.ts";
import { checkTrust } from "./check-trust.ts";
import { checkSize, configFiles, readSmallFile, type ConfigFile, type Where } from "./files.ts";
import { mergeConfig, type Config } from "./merge.ts";
import { configError, fileMistake, withoutData, type Mistake, type ParsedConfig } from "./mistakes.ts";
import { readPrompts } from "./prompts.ts";

export interface Inspection {
  /** Made of what is valid. */
  config: Config;
  files: (ConfigFile & Pick<ParsedConfig, "data">)[];
  mistakes: Mistake[];
}

/** Names under which a config would be passed over in silence, with its deny rules. */
const MISNAMED = ["config.yml", "config.yaml.txt"];

export async function loadConfig(where: Where): Promise<Config> {
  const { config, mistakes } = await inspectConfig(where);
  if (mistakes.length > 0) throw configError(mistakes);
  const attachments = config.attachments.map(({ value, origin }) => ({
    value: /^~[\\/]/.test(value) ? join(userHome(where.env), value.slice(2)) : value,
    origin,
  }));
  return { ...config, attachments };
}

/** `unsaved` gives a file's text where an editor holds a newer one than the disk. */
export async function inspectConfig(
  where: Where,
  unsaved?: (file: ConfigFile) => string | undefined,
): Promise<Inspection> {
  const locations = await configFiles(where);
  const files = await Promise.all(locations.map(async (file) => ({ ...file, ...(await read(file, unsaved?.(file))) })));
  const merged = mergeConfig(files);
  const { prompts, mistakes: promptMistakes } = await readPrompts(files, merged.agents, where.root);
  const config = { ...merged, prompts };
  const misnamed = await Promise.all(locations.flatMap(({ path }) => MISNAMED.map((name) => misnamedFile(path, name))));
  return { config, files, mistakes: [...mistakesOf(files, config), ...promptMistakes, ...misnamed.flat()] };
}

export function mistakesOf(files: readonly (ConfigFile & ParsedConfig)[], config: Config): Mistake[] {
  // What a file declares is not known while it cannot be read.
  const namesAreKnown = files.every(({ isReadable }) => isReadable);
  return files.flatMap((file) => {
    const flaws = [
      ...(namesAreKnown ? firstFlaws(checkNames(file.data, config)) : []),
      ...(file.isReadable && file.scope === "project" ? firstFlaws(checkTrust(file.data)) : []),
    ];
    return inOrder([...file.mistakes, ...flaws.map((flaw) => file.locate(flaw))]);
  });
}

async function read({ path }: ConfigFile, unsaved: string | undefined): Promise<ParsedConfig> {
  try {
    checkSize(unsaved?.length ?? 0);
    const bytes = unsaved === undefined ? await readSmallFile(path) : undefined;
    const text = unsaved ?? (bytes && decodeText(bytes));
    // Without a config file, a run starts without loading the YAML parser and the schema.
    return text ? (await import("./parse.ts")).parseConfig(path, text) : withoutData(path);
  } catch (error) {
    return withoutData(path, problemOf(error).message);
  }
}

async function misnamedFile(path: string, name: string): Promise<Mistake[]> {
  const other = join(dirname(path), name);
  if (!(await ifExists(stat(other)).catch(() => undefined))) return [];
  return [fileMistake(other, `Archer reads ${basename(path)}, not ${name}. Rename this file.`)];
}

/** One mistake for a place: a value that breaks two rules needs one mending. */
function inOrder(mistakes: Mistake[]): Mistake[] {
  const sorted = mistakes.sort((a, b) => a.line - b.line || a.column - b.column);
  return sorted.filter(
    ({ line, column }, index) => line !== sorted[index - 1]?.line || column !== sorted[index - 1]?.column,
  );
}
