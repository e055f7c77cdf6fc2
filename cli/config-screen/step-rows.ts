import {
  agentNames,
  builtInAgent,
  chooseModel,
  editText,
  GATE,
  keyAt,
  listSteps,
  nameKey,
  valueAt,
  withSetting,
} from "../../core/config/authoring/index.ts";
import type { KeyPath, ListedStep } from "../../core/config/authoring/index.ts";
import { oneLine, plural } from "../../core/protocol/index.ts";
import { textPrompt, theme, type Binding } from "../screens/kit/index.ts";
import { editValue, plainValue, type Row, type Tab } from "./tab.ts";

export function stepRows(tab: Tab, pipeline: string): Row[] {
  const steps = stepsOf(tab, pipeline);
  const list = ["pipelines", pipeline, "steps"];
  return steps.flatMap((step, index) => {
    const row = stepRow(tab, pipeline, step);
    if (!step.inGroup || steps[index - 1]?.position === step.position) return [row];
    const at = [...list, step.position];
    const help = keyAt([...at, "parallel"])?.description;
    return [{ at, depth: 2, label: "parallel", help, keys: orderKeys(tab, pipeline, at) }, row];
  });
}

/** `at` is the place that the new step takes. */
export function addStepKey(tab: Tab, pipeline: string, at: KeyPath): Binding {
  const add = async (): Promise<void> => {
    const known = agentNames(tab.config).filter((name) => name !== GATE || !at.includes("parallel"));
    const suggestions = (): string[] => known.filter((name) => (builtInAgent(name)?.shortName ?? name) === name);
    const validate = (name: string): string | undefined => (known.includes(name) ? undefined : "Pick one of these.");
    const agent = await tab.screen.ask(
      textPrompt({ title: `New step in ${pipeline}`, action: "add", suggestions, validate }),
    );
    if (!agent) return;
    const taken = stepsOf(tab, pipeline).map(({ name }) => nameKey(name));
    let name = agent;
    for (let count = 2; agent !== GATE && taken.includes(nameKey(name)); count++) name = `${agent}-${count}`;
    const value = name === agent ? agent : { agent, name };
    tab.drafts.change(tab.draft, (text) => editText(text, { kind: "insert", at, value }));
    tab.select(at);
  };
  return { keys: ["a"], label: "add", run: add };
}

function stepsOf(tab: Tab, pipeline: string): ListedStep[] {
  return listSteps(tab.data.pipelines?.[pipeline]?.steps);
}

function stepRow(tab: Tab, pipeline: string, { name, entry, isGate, inGroup, at: inside }: ListedStep): Row {
  const at = ["pipelines", pipeline, "steps", ...inside];
  const row = { at, depth: inGroup ? 3 : 2, label: name, keys: orderKeys(tab, pipeline, at) };
  if (isGate) return { ...row, value: theme.muted("gate"), help: "Waits for your review of the change so far." };

  const { model, source } = chooseModel(tab.config, entry, tab.draft.stored.scope);
  const edit = (key: "model" | "maxAttempts", inherited?: string): Promise<void> =>
    editValue(tab, { title: `${name}: ${key}`, at: [...at, key], current: entry[key], inherited }, (text, value) =>
      withSetting(text, [...at, key], value),
    );
  const attempts = entry.maxAttempts === undefined ? "" : `  ${plural(entry.maxAttempts, "attempt")}`;
  const settings = Object.entries({ ...entry, when: entry.when?.changed })
    .filter(([key, value]) => value !== undefined && !["name", "model", "maxAttempts"].includes(key))
    .map(([key, value]) => `${key}: ${plainValue(value)}`);
  return {
    ...row,
    value: (entry.model ? oneLine(model) : theme.muted(oneLine(model))) + attempts,
    help: `Model: ${model} (${source})\n${settings.join("; ")}`,
    keys: [
      { keys: ["enter"], label: "model", run: () => edit("model", model) },
      { keys: ["m"], label: "attempts", run: () => edit("maxAttempts") },
      ...row.keys,
    ],
  };
}

/** A member of a group stays in its group. */
function orderKeys(tab: Tab, pipeline: string, at: KeyPath): Binding[] {
  const [list, index] = [at.slice(0, -1), Number(at.at(-1))];
  const { length } = valueAt(tab.data, list) as unknown[];
  const move = (to: number): void => {
    if (to < 0 || to >= length) return;
    tab.drafts.change(tab.draft, (text) => editText(text, { kind: "swap", at: [...list, Math.min(index, to)] }));
    tab.select([...list, to]);
  };
  const remove = (): void => {
    if (length > 1) tab.drafts.change(tab.draft, (text) => editText(text, { kind: "remove", at }));
    else
      tab.screen.flash(
        `This is the last step. Delete its ${at.includes("parallel") ? "group" : "pipeline"} instead.`,
        "warning",
      );
  };
  return [
    addStepKey(tab, pipeline, [...list, index + 1]),
    { keys: ["d"], label: "delete", run: remove },
    { keys: ["shift+up"], hint: "⇧↑↓", label: "move", run: () => move(index - 1) },
    { keys: ["shift+down"], run: () => move(index + 1) },
  ];
}
