import { QuickPickItemKind, Uri, window } from "vscode";
import { formatCost, MODE_LABELS, type ModelInfo, type RunOptions } from "../../core/protocol/index.ts";
import { pickMode } from "../answers.ts";
import type { Engine } from "../engine.ts";
import { withoutIcons } from "../text.ts";
import { askNumber, askModel } from "./inputs.ts";
import { pickPrd } from "./prd-source.ts";

export type Choices = RunOptions & { prd?: string };

interface Choice {
  label: string;
  value: string | number | false | undefined;
  /** A key that is undefined in the result was left as it is. */
  edit: () => Choices | Promise<Choices>;
  only?: "start" | "resume";
}

function choicesFor(chosen: Choices, engine: Engine, directory: string): Choice[] {
  const { mode = "off", maxCost, maxAttempts, files = [], prd } = chosen;
  const models = (): Promise<ModelInfo[]> => engine.use((archer) => archer.models(directory));
  const modelFor = (key: "model" | "smartModel" | "interactiveModel", label: string): Choice => ({
    label,
    value: chosen[key],
    edit: async () => ({ [key]: await askModel(models(), label) }),
  });
  const textFor = (key: "base" | "appRunCommand" | "emulator", label: string, only?: "start"): Choice => ({
    label,
    only,
    value: chosen[key],
    edit: async () => ({ [key]: (await window.showInputBox({ prompt: label, value: chosen[key] })) || undefined }),
  });
  const switchFor = (
    key: "checks" | "verify" | "appRun" | "humanReview" | "keepRunDir",
    label: string,
    only?: Choice["only"],
  ): Choice => ({
    label,
    only,
    value: chosen[key] === false ? "off" : "on",
    edit: () => ({ [key]: chosen[key] === false }),
  });
  // On Windows and Linux one dialog cannot offer both.
  const attach = (label: string, canSelectFolders: boolean): Choice => ({
    label,
    only: "start",
    value: files.length > 0 && `${files.length} attached`,
    edit: async () => {
      const kinds = { canSelectFolders, canSelectFiles: !canSelectFolders, canSelectMany: true };
      const uris = await window.showOpenDialog({ ...kinds, defaultUri: Uri.file(directory), openLabel: "Attach" });
      return { files: [...new Set([...files, ...(uris ?? []).map(({ fsPath }) => fsPath)])] };
    },
  });
  return [
    { label: "Amended PRD", only: "resume", value: prd, edit: async () => ({ prd: (await pickPrd())?.text }) },
    modelFor("model", "Model for every step"),
    { label: "Permission mode", value: MODE_LABELS[mode], edit: async () => ({ mode: await pickMode(mode) }) },
    {
      label: "Budget",
      value: maxCost && formatCost(maxCost),
      edit: async () => ({ maxCost: await askNumber("Dollars", "Stop when the run has cost this many dollars") }),
    },
    {
      label: "Attempts per step",
      value: maxAttempts,
      edit: async () => ({ maxAttempts: await askNumber("Attempts", "How often a step may try") }),
    },
    attach("Attach files", false),
    attach("Attach folders", true),
    textFor("base", "Base branch", "start"),
    switchFor("checks", "Checks", "start"),
    switchFor("verify", "Pre-commit hook"),
    switchFor("humanReview", "Stop for reviews", "resume"),
    switchFor("appRun", "Start the app at a review"),
    textFor("appRunCommand", "App command"),
    textFor("emulator", "Flutter emulator"),
    modelFor("smartModel", "Model of the permission judge"),
    modelFor("interactiveModel", "Model for taking over"),
    switchFor("keepRunDir", "Keep the run folder after a success", "start"),
  ];
}

/** A menu of the settings that the command line has as flags. What stays unset comes from the config. */
export async function pickOptions(
  purpose: "start" | "resume",
  initial: Choices,
  engine: Engine,
  directory: string,
): Promise<Choices | undefined> {
  const go = purpose === "start" ? "Start" : "Resume";
  for (let chosen = initial; ;) {
    const items = choicesFor(chosen, engine, directory)
      .filter(({ only = purpose }) => only === purpose)
      .map(({ label, value, edit }) => ({ label, description: value ? withoutIcons(String(value)) : "", edit }));
    const picked = await window.showQuickPick<{ label: string; kind?: QuickPickItemKind; edit?: Choice["edit"] }>(
      [{ label: `$(play) ${go}` }, { label: "", kind: QuickPickItemKind.Separator }, ...items],
      { title: `${go} With Options`, placeHolder: "What you leave unset comes from the config", ignoreFocusOut: true },
    );
    if (!picked?.edit) return picked && chosen;
    const edited = Object.entries(await picked.edit()).filter(([, value]) => value !== undefined);
    chosen = { ...chosen, ...Object.fromEntries(edited) };
  }
}
