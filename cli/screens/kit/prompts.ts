import { fuzzyFilter, Input, type KeyId } from "@earendil-works/pi-tui";
import { oneLine, type Problem } from "../../../core/protocol/index.ts";
import type { DialogSpec } from "./dialog.ts";
import { keyNames, type Binding } from "./keys.ts";
import { List } from "./list.ts";
import { clean, fit, widest, wrap } from "./text.ts";
import { theme, type Ink } from "./theme.ts";

/** A dialog that `screen.ask` shows until it calls `answer`. All text given to the prompts below may be foreign. */
export type Prompt<Answer> = (answer: (value: Answer) => void) => DialogSpec;

interface Message {
  title: string;
  text?: string;
  ink?: Ink;
}

const SUGGESTIONS = 8;

function dialogOf({ title, text, ink }: Message): Omit<DialogSpec, "keys"> {
  return { title: oneLine(title), ink, body: (width) => (text ? wrap(clean(text), width) : []) };
}

function cancelKey(run: () => void): Binding {
  return { keys: ["escape", "ctrl+c"], label: "cancel", run };
}

export function notice(message: Message): Prompt<void> {
  return (answer) => ({
    ...dialogOf(message),
    keys: [{ keys: ["enter", "escape", "q", "ctrl+c"], label: "close", run: () => answer() }],
  });
}

export function problemNotice({ message, cure }: Problem): Prompt<void> {
  return notice({ title: "That did not work", text: cure ? `${message}\n\n${cure}` : message, ink: "bad" });
}

/** Gives the key that was chosen, or undefined. */
export function choice<Key extends KeyId>(message: Message, labels: Record<Key, string>): Prompt<Key | undefined> {
  return (answer) => ({
    ...dialogOf(message),
    keys: [
      ...(Object.keys(labels) as Key[]).map((key) => ({ keys: [key], label: labels[key], run: () => answer(key) })),
      { ...cancelKey(() => answer(undefined)), minor: "n" in labels },
    ],
  });
}

/** Only `y` says yes, so that no doubled Enter does. */
export function confirmation(message: Message, action: string): Prompt<boolean> {
  return (answer) => choice({ ink: "warning", ...message }, { y: action, n: "no" })((key) => answer(key === "y"));
}

/** Gives one of the items, each of which is shown as a styled line. */
export function pick<Item>(
  title: string,
  items: readonly Item[],
  row: (item: Item) => string,
): Prompt<Item | undefined> {
  const list = new List();
  const height = Math.min(SUGGESTIONS, items.length);
  return (answer) => ({
    title,
    note: () => `${list.index + 1} of ${items.length}`,
    body: () => [],
    field: (width) => list.draw(items, { row })({ x: 0, y: 0, width, height, targets: [] }),
    keys: [
      ...list.keys(items.length),
      { keys: ["enter"], label: "accept", run: () => answer(list.selected(items)) },
      cancelKey(() => answer(undefined)),
    ],
  });
}

interface TextOptions extends Message {
  value?: string;
  placeholder?: string;
  /** What Enter is called in the hints. */
  action?: string;
  /** Narrowed as the user types. ↑ ↓ pick one and Tab completes. It is asked for each frame, so it may fill late. */
  suggestions?(): readonly string[];
  /** The text is a list with commas, and the suggestions are for its last item. */
  isList?: boolean;
  /** Says what is wrong with a text, which is then not taken. */
  validate?(text: string): string | undefined;
}

/** Gives the trimmed text, or undefined when the user cancels. */
export function textPrompt(options: TextOptions): Prompt<string | undefined> {
  return (answer) => {
    const input = new Input({ prompt: "› ", placeholder: options.placeholder, placeholderStyle: theme.muted });
    input.focused = true;
    input.setValue(oneLine(options.value ?? "", Infinity));
    let [filter, picked, fault] = ["", -1, ""];
    const matches = (): string[] => fuzzyFilter([...(options.suggestions?.() ?? [])], filter, (text) => text);
    const move = (by: number): number => (picked = Math.max(-1, Math.min(picked + by, matches().length - 1)));
    const settled = (): string => (options.isList ? /^(.*, *)?/.exec(input.getValue())![0] : "");
    const edited = (): unknown => ([filter, picked, fault] = [input.getValue().slice(settled().length).trim(), -1, ""]);
    const textWith = (match: string | undefined): string =>
      match === undefined ? input.getValue() : settled() + match;
    const complete = (): void => {
      input.setValue(oneLine(textWith(matches()[Math.max(0, picked)]), Infinity));
      edited();
    };
    const submit = (): void => {
      const text = textWith(matches()[picked]).trim();
      fault = options.validate?.(text) ?? "";
      if (!fault) answer(text);
    };
    const suggestionKeys: Binding[] = [
      { keys: ["down"], hint: "↑↓", label: "pick", run: () => move(1) },
      { keys: ["up"], run: () => move(-1) },
      { keys: ["tab"], label: "complete", run: complete },
    ];
    return {
      ...dialogOf(options),
      field: (width) => [
        ...input.render(width),
        ...(fault ? wrap(theme.bad(clean(fault)), width) : []),
        ...suggestionLines(matches(), picked, Math.min(SUGGESTIONS, options.suggestions?.().length ?? 0)),
      ],
      keys: [
        { keys: ["enter"], label: options.action ?? "accept", run: submit },
        ...(options.suggestions ? suggestionKeys : []),
        cancelKey(() => answer(undefined)),
      ],
      type(data) {
        const before = input.getValue();
        input.handleInput(data);
        if (input.getValue() !== before) edited();
      },
    };
  };
}

/** Always `count` lines, so that the dialog keeps its place while the user types. */
function suggestionLines(matches: readonly string[], picked: number, count: number): string[] {
  const top = Math.max(0, picked - count + 1);
  return Array.from({ length: count }, (_, row) => {
    const text = oneLine(matches[top + row] ?? "");
    return top + row === picked ? theme.accent(`❯ ${theme.bold(text)}`) : `  ${theme.muted(text)}`;
  });
}

export function help(bindings: readonly Binding[]): Prompt<void> {
  const shown = bindings.filter(({ label }) => label);
  const names = shown.map((binding) => keyNames(binding).join(" "));
  const nameWidth = widest(names);
  return (answer) => ({
    title: "Keys",
    width: 72,
    body: (width) =>
      shown.flatMap(({ about, label }, row) =>
        wrap(about ?? label!, width, `${theme.accent(fit(names[row]!, nameWidth))}  `),
      ),
    keys: [{ keys: ["escape", "enter", "q", "?", "ctrl+c"], label: "close", run: () => answer() }],
  });
}
