import { basename } from "node:path";
import { window, workspace, type QuickPickItem, type Range, type TextDocument, type Uri } from "vscode";
import { ArcherError, plural } from "../../core/protocol/index.ts";
import { withoutIcons } from "../text.ts";

export interface Prd {
  text: string;
  document?: TextDocument;
}

/** A word that happens to be selected must not become the PRD unasked. */
export function prdFrom(file: Uri): Promise<Prd | undefined> {
  const editor = window.activeTextEditor;
  const hasSelection = editor?.document.uri.toString() === file.toString() && !editor.selection.isEmpty;
  return hasSelection ? pickPrd() : prdIn(file);
}

/** A file, or a part of it, as the editor has it, with its unsaved text. */
async function prdIn(uri: Uri, part?: Range): Promise<Prd> {
  const document = await workspace.openTextDocument(uri);
  const text = document.getText(part);
  if (!text.trim())
    throw new ArcherError("usage", `${part ? "The selection" : basename(uri.path)} is empty.`, {
      cure: "Describe the feature in it.",
    });
  return { text, document };
}

interface Source extends QuickPickItem {
  read(): Promise<Prd | undefined>;
}

function openSources(): Source[] {
  const editor = window.activeTextEditor;
  if (!editor) return [];
  const { document, selection } = editor;
  const name = withoutIcons(basename(document.uri.path));
  const lines = plural(selection.end.line - selection.start.line + 1, "line");
  const selected = {
    label: "$(selection) The selection",
    description: `${lines} of ${name}`,
    read: () => prdIn(document.uri, selection),
  };
  const whole = { label: `$(markdown) ${name}`, description: "the open file", read: () => prdIn(document.uri) };
  return [
    ...(selection.isEmpty ? [] : [selected]),
    ...(document.languageId === "markdown" || document.isUntitled ? [whole] : []),
  ];
}

async function browse(): Promise<Prd | undefined> {
  const filters = { "Markdown and text": ["md", "markdown", "txt"] };
  const [uri] = (await window.showOpenDialog({ filters, openLabel: "Use as PRD" })) ?? [];
  return uri && prdIn(uri);
}

/** Offered again, so that a line is not lost with a start that was refused or called off. */
let lastTyped = "";

/** One box for all four ways: the selection, the open file, another file, or a line typed right there. */
export async function pickPrd({ isOptional = false } = {}): Promise<Prd | undefined> {
  const sources: Source[] = [...openSources(), { label: "$(folder-opened) Choose a file…", read: browse }];
  if (lastTyped)
    sources.push({
      label: `$(history) ${withoutIcons(lastTyped)}`,
      description: "typed last",
      read: async () => ({ text: lastTyped }),
    });
  if (isOptional)
    sources.push({
      label: "$(eye) No PRD",
      description: "review the current branch",
      read: async () => ({ text: "" }),
    });
  const picker = window.createQuickPick<Source>();
  picker.title = "Run PRD";
  picker.placeholder = "Describe the feature, or select a PRD";
  picker.ignoreFocusOut = true;
  picker.items = sources;
  const typed = (): Source => ({
    label: "$(edit) Build what I typed",
    alwaysShow: true,
    read: async () => ({ text: (lastTyped = picker.value) }),
  });
  picker.onDidChangeValue((value) => (picker.items = value.trim() ? [typed()] : sources));
  const source = await new Promise<Source | undefined>((resolve) => {
    picker.onDidAccept(() => resolve(picker.value.trim() ? typed() : picker.selectedItems[0]));
    picker.onDidHide(() => resolve(undefined));
    picker.show();
  });
  picker.dispose();
  return source?.read();
}
