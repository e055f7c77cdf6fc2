import {
  builtInAgent,
  chooseModel,
  fullAgentName,
  keyAt,
  keysAt,
  valueAt,
  withAgentSetting,
  withSetting,
} from "../../core/config/authoring/index.ts";
import type { KeyPath } from "../../core/config/authoring/index.ts";
import { oneLine } from "../../core/protocol/index.ts";
import { theme } from "../screens/kit/index.ts";
import { editValue, headingRow, plainValue, type Row, type Tab } from "./tab.ts";

export function defaultRows(tab: Tab): Row[] {
  const global = tab.draft.stored.scope === "project" ? tab.drafts.inspection.files[0]?.data : undefined;
  const rows = keysAt(["defaults"]).map(({ name, description, otherwise = "none" }): Row => {
    const at = ["defaults", name];
    const [current, shared] = [valueAt(tab.data, at), valueAt(global, at)];
    const inherited = shared === undefined ? otherwise : `${oneLine(plainValue(shared))} (global)`;
    const edit = (): Promise<void> =>
      editValue(tab, { title: `defaults.${name}`, at, current, inherited }, (text, value) =>
        withSetting(text, at, value),
      );
    const unset = (): void => tab.drafts.change(tab.draft, (text) => withSetting(text, at, undefined));
    return {
      at,
      depth: 1,
      label: name,
      value: current === undefined ? theme.muted(inherited) : oneLine(plainValue(current)),
      help: description,
      keys: [
        { keys: ["enter"], label: "edit", run: edit },
        { keys: ["d"], label: current === undefined ? undefined : "unset", run: unset },
      ],
    };
  });
  return [headingRow("defaults"), ...rows];
}

export function agentRows(tab: Tab): Row[] {
  const { inspection } = tab.drafts;
  const rows = [...tab.config.agents].map(([name, { value: settings, origin }]): Row => {
    const agent = builtInAgent(name)?.shortName ?? name;
    const own = Object.entries(tab.data.agents ?? {}).find(([key]) => fullAgentName(key) === name)?.[1];
    const { model } = chooseModel(tab.config, { agent }, origin);
    const edit = (key: "model" | "temperature", inherited?: string): Promise<void> =>
      editValue(
        tab,
        { title: `${agent}: ${key}`, at: ["agents", agent, key], current: own?.[key], inherited },
        (text, value) => withAgentSetting(text, inspection, tab.draft.stored, { agent, key, value }),
      );
    const ink = (key: keyof typeof settings, text: string): string =>
      own?.[key] === undefined ? theme.muted(text) : text;
    const details = [
      ink("model", oneLine(model)),
      settings.temperature !== undefined && ink("temperature", `temperature ${settings.temperature}`),
      settings.readOnly && ink("readOnly", "read-only"),
    ];
    const description = settings.description ?? builtInAgent(name)?.description;
    const prompt = `Prompt: ${tab.config.prompts.get(name)?.path ?? "built in"}`;
    return {
      at: ["agents", agent],
      depth: 1,
      label: agent,
      value: details.filter(Boolean).join("  "),
      help: description ? `${description}\n${prompt}` : prompt,
      keys: [
        { keys: ["enter"], label: "model", run: () => edit("model", model) },
        { keys: ["t"], label: "temperature", run: () => edit("temperature") },
      ],
    };
  });
  return [headingRow("agents"), ...rows];
}

/** The keys that this screen shows but does not edit. */
export function shownRows({ data }: Tab): Row[] {
  const rowsAt = (at: KeyPath): Row[] => {
    const value = valueAt(data, at);
    const items = value === undefined ? [] : [value as string | string[]].flat();
    const values = items.length > 0 ? items.map((item) => oneLine(item)) : [value ? "none" : theme.muted("not set")];
    const help = `${keyAt(at)?.description} Edit it in the file.`;
    const label = String(at.at(-1));
    return values.map((shown, index) => ({
      at: [...at, index],
      depth: at.length - 1,
      label: index ? "" : label,
      value: shown,
      help,
    }));
  };
  return ["permissions", "attachments", "checks", "worktree"].flatMap((section) => {
    const keys = keysAt([section]);
    return keys.length > 0
      ? [headingRow(section), ...keys.flatMap(({ name }) => rowsAt([section, name]))]
      : rowsAt([section]);
  });
}
