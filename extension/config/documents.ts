import { homedir } from "node:os";
import { dirname } from "node:path";
import { Range, Uri, window, workspace, WorkspaceEdit, type TextDocument } from "vscode";
import {
  configFiles,
  inspectConfig,
  readStored,
  saveStored,
  starterConfig,
} from "../../core/config/authoring/index.ts";
import type { ConfigFile, Inspection, Where } from "../../core/config/authoring/index.ts";
import { ArcherError, type ModelInfo } from "../../core/protocol/index.ts";
import { pickFolder } from "../folders.ts";
import type { ConfigHost } from "./host.ts";

/** A config file, and the place from which it is the topmost one. */
export interface Target {
  file: ConfigFile;
  where: Where;
}

export async function openGlobalConfig({ env }: ConfigHost): Promise<void> {
  await window.showTextDocument(await openDocument(await targetIn({ env })));
}

export async function openProjectConfig(host: ConfigHost): Promise<void> {
  const target = await projectTarget(host);
  if (target) await window.showTextDocument(await openDocument(target));
}

/** The config in the active editor, else the one that the user picks. */
export async function pickTarget(host: ConfigHost): Promise<Target | undefined> {
  const { env } = host;
  const active = window.activeTextEditor?.document.uri;
  if (active?.scheme === "file" && active.path.endsWith("/.archer/config.yaml")) {
    const target = await targetIn({ env, root: dirname(dirname(active.fsPath)) });
    return target.file.scope === "project" ? target : targetIn({ env });
  }
  const project = { label: "Project", description: "for this repository" };
  const global = { label: "Global", description: "for all your repositories" };
  const picked = workspace.workspaceFolders
    ? await window.showQuickPick([project, global], { placeHolder: "Select the config to change" })
    : global;
  if (!picked) return undefined;
  return picked === project ? projectTarget(host) : targetIn({ env });
}

/** With the editor's unsaved text. */
export function inspect({ where }: Target): Promise<Inspection> {
  const textOf = ({ path }: ConfigFile): string | undefined =>
    workspace.textDocuments
      .find(({ uri, isDirty }) => isDirty && uri.toString() === Uri.file(path).toString())
      ?.getText();
  return inspectConfig(where, textOf);
}

/** Goes through the editor, so that it can be undone. A file that had unsaved edits is left for the user to save. */
export async function editDocument(
  target: Target,
  edit: (text: string, inspection: Inspection) => string,
): Promise<void> {
  const document = await openDocument(target);
  const inspection = await inspect(target);
  const [before, wasDirty] = [document.getText(), document.isDirty];
  const after = edit(before, inspection);
  let [start, kept] = [0, 0];
  while (start < before.length && before[start] === after[start]) start++;
  while (kept < Math.min(before.length, after.length) - start && before.at(-1 - kept) === after.at(-1 - kept)) kept++;
  const range = new Range(document.positionAt(start), document.positionAt(before.length - kept));
  const change = new WorkspaceEdit();
  change.replace(document.uri, range, after.slice(start, after.length - kept));
  if (!(await workspace.applyEdit(change)))
    throw new ArcherError("refused", `${target.file.path} could not be changed.`);
  if (!wasDirty) await document.save();
  await window.showTextDocument(document, { preview: false, selection: new Range(range.start, range.start) });
}

/** The global file belongs to no folder, and any will do to ask OpenCode in. */
export function modelsFor(host: ConfigHost, directory: string | undefined): Promise<ModelInfo[]> {
  return host.models(directory ?? workspace.workspaceFolders?.[0]?.uri.fsPath ?? homedir());
}

async function openDocument({ file }: Target): Promise<TextDocument> {
  // A file that cannot be read as a config is opened all the same, to be mended.
  const stored = await readStored(file).catch(() => undefined);
  if (stored && stored.text === undefined) await saveStored(stored, starterConfig(file.scope));
  return workspace.openTextDocument(file.path);
}

async function projectTarget({ env }: ConfigHost): Promise<Target | undefined> {
  const folder = await pickFolder(window.activeTextEditor?.document.uri);
  if (!folder) return undefined;
  const { repositoryRoot } = await import("../../core/index.ts");
  return targetIn({ env, root: (await repositoryRoot(folder, env)) ?? folder });
}

async function targetIn(where: Where): Promise<Target> {
  return { where, file: (await configFiles(where)).at(-1)! };
}
