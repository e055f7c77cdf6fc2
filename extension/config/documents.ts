import { dirname } from "node:path";
import { commands, Range, window, workspace, WorkspaceEdit, type TextDocument } from "vscode";
import {
  configFiles,
  inspectConfig,
  readStored,
  saveStored,
  starterConfig,
} from "../../core/config/authoring/index.ts";
import type { ConfigFile, Inspection, Where } from "../../core/config/authoring/index.ts";
import { ArcherError, type ModelInfo } from "../../core/protocol/index.ts";
import { anyFolder, pickFolder } from "../folders.ts";
import { editorUri, realPath } from "../paths.ts";
import { unsavedFiles } from "../unsaved.ts";
import type { ConfigHost } from "./host.ts";

/** A config file, and the place from which it is the topmost one. */
export interface Target {
  file: ConfigFile;
  where: Where;
}

export async function openGlobalConfig({ env }: ConfigHost): Promise<void> {
  await show(await targetIn({ env }));
}

export async function openProjectConfig(host: ConfigHost): Promise<void> {
  const target = await projectTarget(host);
  if (target) await show(target);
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
  return inspectConfig(where, (file) => unsavedDocument(file)?.getText());
}

/** Unsaved text is edited in the editor and stays unsaved. Otherwise the disk counts, as the editor's copy may lag. */
export async function editDocument(
  target: Target,
  edit: (text: string, inspection: Inspection) => string,
): Promise<void> {
  const { file } = target;
  const inspection = await inspect(target);
  const document = unsavedDocument(file);
  if (document) {
    const change = new WorkspaceEdit();
    change.replace(document.uri, new Range(0, 0, document.lineCount, 0), edit(document.getText(), inspection));
    if (!(await workspace.applyEdit(change))) throw new ArcherError("refused", `${file.path} could not be changed.`);
  } else {
    const stored = await readStored(file);
    // Not the starter: its default pipeline would replace the global one, which nobody asked for.
    await saveStored(stored, edit(stored.text ?? "", inspection));
  }
  await show(target);
}

export function modelsFor(host: ConfigHost, directory: string | undefined): Promise<ModelInfo[]> {
  return host.models(directory ?? anyFolder());
}

function unsavedDocument({ path }: ConfigFile): TextDocument | undefined {
  return unsavedFiles().find(({ uri }) => realPath(uri.fsPath) === realPath(path));
}

async function show({ file }: Target): Promise<void> {
  // A file that cannot be read as a config is opened all the same, to be mended.
  const stored = await readStored(file).catch(() => undefined);
  if (stored && stored.text === undefined) await saveStored(stored, starterConfig(file.scope));
  await commands.executeCommand("vscode.open", editorUri(file.path), { preview: false });
}

async function projectTarget({ env }: ConfigHost): Promise<Target | undefined> {
  const folder = await pickFolder();
  if (!folder) return undefined;
  const { repositoryRoot } = await import("../../core/index.ts");
  return targetIn({ env, root: (await repositoryRoot(folder, env)) ?? folder });
}

async function targetIn(where: Where): Promise<Target> {
  return { where, file: (await configFiles(where)).at(-1)! };
}
