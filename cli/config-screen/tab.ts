import { keyAt, namesAt, typedValue, type Inspection, type KeyPath } from "../../core/config/authoring/index.ts";
import { textPrompt, type Binding, type Screen } from "../screens/kit/index.ts";
import type { Draft, Drafts } from "./drafts.ts";

/** What the rows of one tab are made from, and act on. */
export interface Tab {
  screen: Screen;
  drafts: Drafts;
  draft: Draft;
  data: Inspection["files"][number]["data"];
  config: Inspection["config"];
  /** Empty until the list has arrived. */
  models(): string[];
  /** Moves the selection to the row with this path, once it is there. */
  select(at: KeyPath): void;
}

export interface Row {
  at: KeyPath;
  /** 0 for a section's heading. */
  depth: number;
  label: string;
  /** Styled. */
  value?: string;
  help?: string;
  keys?: Binding[];
}

export function headingRow(section: string, keys?: Binding[]): Row {
  return { at: [section], depth: 0, label: section, help: keyAt([section])?.description, keys };
}

/** Asks for a key's value, and hands it to `edit`. An empty answer gives undefined, which unsets the key. */
export async function editValue(
  tab: Tab,
  field: { title: string; at: KeyPath; current: unknown; inherited?: string },
  edit: (text: string, value: unknown) => string,
): Promise<void> {
  const { title, at, current, inherited = keyAt(at)?.otherwise } = field;
  const suggestions = { model: () => tab.models(), pipeline: () => [...tab.config.pipelines.keys()] };
  const names = namesAt(at) ?? namesAt([...at, 0]);
  const typed = await tab.screen.ask(
    textPrompt({
      title,
      text: `${keyAt(at)?.description} Leave it empty to unset it.`,
      value: plainValue(current),
      placeholder: inherited,
      suggestions: names === "model" || names === "pipeline" ? suggestions[names] : undefined,
      isList: namesAt(at) === undefined,
      validate: (text) => typedValue(at, text).fault,
    }),
  );
  if (typed === undefined || typed === plainValue(current)) return;
  tab.drafts.change(tab.draft, (text) => edit(text, typedValue(at, typed).value));
}

export function plainValue(value: unknown): string {
  return [value].flat().join(", ");
}
