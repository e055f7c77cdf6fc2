import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join } from "node:path";
import { window, workspace, type Uri } from "vscode";
import { ArcherError } from "../core/protocol/index.ts";
import { withoutIcons } from "./text.ts";

/** A workspace may also hold folders that are on no disk, such as a remote repository's. */
function openFolders(): { name: string; path: string }[] {
  return (workspace.workspaceFolders ?? [])
    .filter(({ uri }) => uri.scheme === "file")
    .map(({ name, uri }) => ({ name, path: uri.fsPath }));
}

/** For what belongs to no folder, but has to run in one. */
export function anyFolder(): string {
  return openFolders()[0]?.path ?? homedir();
}

/** The open folder that holds this file, or the repository that holds it further down. */
function folderOf(file: Uri): string | undefined {
  const top = file.scheme === "file" ? workspace.getWorkspaceFolder(file)?.uri.fsPath : undefined;
  if (!top) return undefined;
  for (let path = dirname(file.fsPath); path.length > top.length; path = dirname(path))
    if (existsSync(join(path, ".git"))) return path;
  return top;
}

/** The folder to work in. Where there are several it asks, with the one that holds `near` first. */
export async function pickFolder(near = window.activeTextEditor?.document.uri): Promise<string | undefined> {
  const folders = openFolders();
  if (folders.length === 0) throw new ArcherError("usage", "Open a folder with a git repository first.");
  const paths = [...new Set([(near && folderOf(near)) ?? [], folders.map(({ path }) => path)].flat())];
  if (paths.length === 1) return paths[0];
  const items = paths.map((path) => ({
    path,
    label: withoutIcons(folders.find((folder) => folder.path === path)?.name ?? basename(path)),
    description: withoutIcons(path),
  }));
  return (await window.showQuickPick(items, { placeHolder: "Select the folder to work in" }))?.path;
}
