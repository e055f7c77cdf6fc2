import { window } from "vscode";
import { ArcherError, modelNames, type ModelInfo } from "../../core/protocol/index.ts";
import { withoutIcons } from "../text.ts";

export async function askModel(
  models: ModelInfo[] | Promise<ModelInfo[]>,
  placeHolder: string,
): Promise<string | undefined> {
  const items = Promise.resolve(models).then((all) => {
    if (all.length === 0)
      throw new ArcherError("no-login", "Your OpenCode offers no model.", { cure: "Log in to a provider." });
    return all.flatMap((model) =>
      modelNames([model]).map((label) => ({ label, description: withoutIcons(model.name) })),
    );
  });
  return (await window.showQuickPick(items, { placeHolder, matchOnDescription: true }))?.label;
}

export async function askNumber(
  unit: "Dollars" | "Days" | "Attempts",
  prompt: string,
  { above = 0, value }: { above?: number; value?: number } = {},
): Promise<number | undefined> {
  const isWhole = unit === "Attempts";
  const isValid = (number: number): boolean =>
    number > above && (isWhole ? Number.isInteger(number) : Number.isFinite(number));
  const validateInput = (text: string): string | undefined =>
    isValid(Number(text)) ? undefined : `Enter a ${isWhole ? "whole " : ""}number above ${Number(above.toFixed(3))}.`;
  const typed = await window.showInputBox({ prompt, placeHolder: unit, value: value?.toString(), validateInput });
  return typed === undefined ? undefined : Number(typed);
}
