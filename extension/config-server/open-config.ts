import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import type { Range } from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { configFiles, inspectConfig, listSteps } from "../../core/config/authoring/index.ts";
import type { Inspection, KeyPath, ListedStep, Where } from "../../core/config/authoring/index.ts";

/** A config file in an editor, with the files that it builds on. */
export interface OpenConfig extends Inspection {
  file: Inspection["files"][number];
  /** The repository, unless this is the global file. */
  root?: string;
}

/** `textOf` gives the text of a file that is open in an editor. */
export async function openConfig(
  uri: string,
  env: Where["env"],
  textOf: (path: string) => string | undefined,
): Promise<OpenConfig> {
  const path = fileURLToPath(uri);
  const folder = dirname(dirname(path));
  const { scope } = (await configFiles({ env, root: folder })).at(-1)!;
  const root = scope === "project" ? folder : undefined;
  const inspection = await inspectConfig({ env, root }, (file) => textOf(file.scope === scope ? path : file.path));
  return { ...inspection, file: inspection.files.at(-1)!, root };
}

/** The steps of the pipeline that a path leads into. */
export function stepsAt({ file }: OpenConfig, [section, pipeline = ""]: KeyPath): ListedStep[] {
  return section === "pipelines" ? listSteps(file.data.pipelines?.[pipeline]?.steps) : [];
}

export function rangeOf(document: TextDocument, { start, end }: { start: number; end: number }): Range {
  return { start: document.positionAt(start), end: document.positionAt(end) };
}
