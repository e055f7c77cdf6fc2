import type { ConfigFile } from "../files.ts";
import { mistakesOf, type Inspection } from "../load.ts";
import { mergeConfig } from "../merge.ts";
import { parseConfig } from "../parse.ts";

/** The inspection after an edit that adds no agent. It needs no disk, so the next key already finds it done. */
export function reinspect(before: Inspection, textOf: (file: ConfigFile) => string): Inspection {
  const files = before.files.map((file) => ({ ...file, ...parseConfig(file.path, textOf(file)) }));
  const config = { ...mergeConfig(files), prompts: before.config.prompts };
  return { config, files, mistakes: mistakesOf(files, config) };
}
