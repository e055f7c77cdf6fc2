import { CompletionItemKind, type CompletionItem } from "vscode-languageserver";
import { builtInAgent, choicesAt, earlierNames, GATE, keysAt, namesAt } from "../../core/config/authoring/index.ts";
import type { KeyPath } from "../../core/config/authoring/index.ts";
import { modelNames, type ModelInfo } from "../../core/protocol/index.ts";
import { describeAgent, describeKey } from "./hover.ts";
import { stepsAt, type OpenConfig } from "./open-config.ts";
import type { Typing } from "./typing.ts";

/** In the order in which they are offered. `insertText` is set where it is not the label. */
export function completions({ valueAt, keyIn }: Typing, open: OpenConfig, models: ModelInfo[]): CompletionItem[] {
  return [...(valueAt ? values(valueAt, open, models) : []), ...(keyIn ? keys(keyIn, open) : [])];
}

function keys({ at, siblings, hasColon }: NonNullable<Typing["keyIn"]>, open: OpenConfig): CompletionItem[] {
  const isGroup = siblings.includes("parallel");
  const known = keysAt(at)
    .filter(({ name }) => !isGroup && !(name === "parallel" && siblings.length > 1))
    .map((key) => ({ label: key.name, documentation: markdown(describeKey([...at, key.name])) }));
  const offered = at.length === 1 && at[0] === "agents" ? agents(open) : known;
  return offered
    .filter(({ label }) => !siblings.includes(label))
    .map((item) => {
      const opensSection = keysAt([...at, item.label]).length > 0 || keysAt([...at, item.label, ""]).length > 0;
      const colon = opensSection ? ":" : ": ";
      return { ...item, kind: CompletionItemKind.Property, insertText: item.label + (hasColon ? "" : colon) };
    });
}

function values(at: KeyPath, open: OpenConfig, models: ModelInfo[]): CompletionItem[] {
  const choices = choicesAt(at).map((label) => ({ label }));
  return [...choices, ...names(at, open, models)].map((item) => ({ ...item, kind: CompletionItemKind.Value }));
}

function names(at: KeyPath, open: OpenConfig, models: ModelInfo[]): CompletionItem[] {
  switch (namesAt(at)) {
    case "model":
      return models.flatMap((model) => modelNames([model]).map((label) => ({ label, detail: model.name })));
    case "agent":
      return [...agents(open), ...(at.includes("parallel") ? [] : [{ label: GATE, detail: "A gate" }])];
    case "pipeline":
      return [...open.config.pipelines].map(([label, { value }]) => ({ label, detail: value.description }));
    case "step":
      return earlierNames(Number(at[3]), stepsAt(open, at)).map((label) => ({ label }));
    default:
      return [];
  }
}

function agents({ config }: OpenConfig): CompletionItem[] {
  return [...config.agents.keys()].map((name) => ({
    label: builtInAgent(name)?.shortName ?? name,
    documentation: markdown(describeAgent(config, name)),
  }));
}

function markdown(value = ""): { kind: "markdown"; value: string } {
  return { kind: "markdown", value };
}
