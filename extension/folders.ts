import { window, workspace, type Uri } from "vscode";
import { ArcherError } from "../core/protocol/index.ts";

/** The folder to work in. Where there are several it asks, with the one that holds `near` first. */
export async function pickFolder(near?: Uri): Promise<string | undefined> {
  const folders = workspace.workspaceFolders ?? [];
  if (folders.length === 0) throw new ArcherError("usage", "Open a folder with a git repository first.");
  if (folders.length === 1) return folders[0]!.uri.fsPath;
  const nearest = near && workspace.getWorkspaceFolder(near);
  const items = folders
    .toSorted((a, b) => Number(b === nearest) - Number(a === nearest))
    .map(({ name, uri }) => ({ label: name, description: uri.fsPath }));
  return (await window.showQuickPick(items, { placeHolder: "Select the folder to work in" }))?.description;
}
