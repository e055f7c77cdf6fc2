import { join } from "node:path";
import { commands, window, workspace, type Disposable, type TextDocument } from "vscode";
import { listSome } from "../core/protocol/index.ts";
import { isInside } from "../core/system/files.ts";
import { notify } from "./failures.ts";
import type { Runs } from "./runs/runs.ts";
import { realPath } from "./runs/workspace.ts";

function unsavedIn(directory: string): TextDocument[] {
  return workspace.textDocuments.filter(
    ({ isDirty, uri }) => isDirty && uri.scheme === "file" && isInside(realPath(directory), realPath(uri.fsPath)),
  );
}

/** False when the user calls it off. */
export async function askToSave(directory: string, why: string, except?: TextDocument): Promise<boolean> {
  const documents = unsavedIn(directory).filter((document) => document !== except);
  if (documents.length === 0) return true;
  const names = listSome(documents.map(({ uri }) => workspace.asRelativePath(uri)));
  const options = { modal: true, detail: why };
  const choice = await window.showWarningMessage(`Save ${names} first?`, options, "Save", "Keep Unsaved");
  if (choice !== "Save") return choice !== undefined;
  return (await Promise.all(documents.map(async (document) => document.save()))).every(Boolean);
}

/** The editor never overwrites either side by itself, but would stay silent until the user saves. */
export function guardUnsavedFiles(runs: Runs): Disposable {
  const warned = new WeakMap<TextDocument, Set<string>>();
  const seen = new WeakSet<object>();
  return runs.onDidChange((changed) => {
    for (const { live, state } of changed) {
      if (!live || !state) continue;
      const { directory } = state.repository;
      for (const step of state.steps) {
        // A quick step can write and commit between two updates.
        const lists = [step.written, ...step.commits.map(({ files }) => files)].filter((list) => !seen.has(list));
        for (const list of lists) seen.add(list);
        if (step.endedAt !== undefined && step.endedAt < (state.clock.since ?? 0)) continue;
        const paths = new Set(lists.flat().map((file) => join(directory, typeof file === "string" ? file : file.path)));
        if (paths.size === 0 || step.plan.kind === "gate") continue;
        for (const document of unsavedIn(directory).filter(({ uri }) => paths.has(realPath(uri.fsPath)))) {
          const steps = warned.get(document) ?? new Set();
          if (!steps.has(state.id + step.name)) warnOfClash(document, step.name);
          warned.set(document, steps.add(state.id + step.name));
        }
      }
    }
  });
}

function warnOfClash({ uri }: TextDocument, step: string): void {
  const name = workspace.asRelativePath(uri);
  notify("Warning", `${step} changed ${name}, in which you have unsaved edits. Compare the two, then save.`, {
    Compare: () => commands.executeCommand("workbench.files.action.compareWithSaved", uri),
  });
}
