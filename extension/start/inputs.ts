import { window } from "vscode";
import { modelNames, type ModelInfo } from "../../core/protocol/index.ts";

export async function pickModel(
  models: ModelInfo[] | Promise<ModelInfo[]>,
  placeHolder: string,
): Promise<string | undefined> {
  const items = Promise.resolve(models).then((all) =>
    all.flatMap((model) => modelNames([model]).map((label) => ({ label, description: model.name }))),
  );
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
