import { realpathSync } from "node:fs";
import { join, relative } from "node:path";
import { Uri, workspace } from "vscode";
import type { Repository } from "../core/protocol/index.ts";
import { isInside } from "../core/system/files.ts";

/** Git reports real paths, while a workspace may have been opened through a link. */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return path;
  }
}

/** Whether a run belongs to one of the folders that are open now. */
export function workspaceTest(): (repository: Repository) => boolean {
  const folders = (workspace.workspaceFolders ?? []).map(({ uri }) => realPath(uri.fsPath));
  return ({ root, directory }) =>
    folders.some((folder) => isInside(root, folder) || isInside(folder, root) || isInside(directory, folder));
}

/** The file as the workspace spells it, so that it does not open a second time under its real path. */
export function editorUri(path: string): Uri {
  for (const { uri } of workspace.workspaceFolders ?? []) {
    const folder = realPath(uri.fsPath);
    if (isInside(folder, path)) return Uri.file(join(uri.fsPath, relative(folder, path)));
  }
  return Uri.file(path);
}
