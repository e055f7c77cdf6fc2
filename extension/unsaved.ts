import { join } from "node:path";
import { commands, window, workspace, type Disposable, type TextDocument } from "vscode";
import { findStep, listSome } from "../core/protocol/index.ts";
import { isInside } from "../core/system/files.ts";
import { notify } from "./failures.ts";
import type { Runs } from "./runs/runs.ts";
import { realPath } from "./paths.ts";

export function unsavedFiles(): TextDocument[] {
  return workspace.textDocuments.filter(({ isDirty, uri }) => isDirty && uri.scheme === "file");
}

export function unsavedIn(directory: string): TextDocument[] {
  return unsavedFiles().filter(({ uri }) => isInside(realPath(directory), realPath(uri.fsPath)));
}

/** False when the user calls it off. */
export async function askToSave(documents: TextDocument[], why: string): Promise<boolean> {
  if (documents.length === 0) return true;
  const names = listSome(documents.map(({ uri }) => workspace.asRelativePath(uri)));
  const options = { modal: true, detail: why };
  const choice = await window.showWarningMessage(`Save ${names} first?`, options, "Save", "Keep Unsaved");
  if (choice !== "Save") return choice !== undefined;
  return (await Promise.all(documents.map(async (document) => document.save()))).every(Boolean);
}

/** The editor never overwrites either side by itself, but would stay silent until the user saves. */
export function guardUnsavedFiles(runs: Runs): Disposable {
  return runs.onDidAttach(({ live }) => {
    const warned = new Set<TextDocument>();
    live?.subscribe((event, state) => {
      if (event.type !== "step.wrote" && event.type !== "step.finished") return;
      if (findStep(state, event.step)?.plan.kind !== "agent") return;
      const { directory } = state.repository;
      const files = event.type === "step.wrote" ? event.files : (event.commit?.files.map(({ path }) => path) ?? []);
      for (const document of unsavedIn(directory)) {
        const path = realPath(document.uri.fsPath);
        if (warned.has(document) || !files.some((file) => join(directory, file) === path)) continue;
        warned.add(document);
        warnOfClash(document, event.step);
      }
    });
  });
}

function warnOfClash({ uri }: TextDocument, step: string): void {
  const name = workspace.asRelativePath(uri);
  notify("Warning", `${step} is changing ${name}, in which you have unsaved edits. Compare the two, then save.`, {
    Compare: () => commands.executeCommand("workbench.files.action.compareWithSaved", uri),
  });
}
