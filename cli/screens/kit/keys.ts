import { matchesKey, visibleWidth, type KeyId } from "@earendil-works/pi-tui";
import { lines, type Widget } from "./layout.ts";
import { theme } from "./theme.ts";

/** One table gives a view its keys, its line of hints and its help, so the three cannot disagree. */
export interface Binding {
  keys: KeyId[];
  /** What it does, in a word or two. Without one, the binding is shown nowhere. */
  label?: string;
  /** What the help says, where the label says too little. */
  about?: string;
  /** Stands for the keys in the hints, where the first key's own name does not do. */
  hint?: string;
  /** In the help only. */
  minor?: boolean;
  /** A failure is shown in a dialog. */
  run(): unknown;
}

const KEY_NAMES: Record<string, string> = {
  up: "↑",
  down: "↓",
  left: "←",
  right: "→",
  escape: "Esc",
  pageUp: "PgUp",
  pageDown: "PgDn",
};

const GAP = 2;

export function findBinding(bindings: readonly Binding[], data: string): Binding | undefined {
  return bindings.find(({ keys }) => keys.some((key) => matchesKey(data, key)));
}

/** Every key of the binding, the one in the hints first. */
export function keyNames({ hint, keys }: Binding): string[] {
  const spell = (part: string): string => KEY_NAMES[part] ?? part.charAt(0).toUpperCase() + part.slice(1);
  const names = keys.map((key) => (key.length === 1 ? key : key.split("+").map(spell).join("+")));
  return [...new Set(hint ? [hint, ...names.slice(1)] : names)];
}

/** One line of hints, each of which can be clicked. Those that do not fit are left out, but never the last two. */
export function hints(bindings: readonly Binding[]): Widget {
  return (area) => {
    const shown = bindings
      .filter(({ label, minor }) => label && !minor)
      .map((binding) => ({ binding, text: `${theme.accent(keyNames(binding)[0]!)} ${theme.muted(binding.label!)}` }));
    const needed = (): number => shown.reduce((sum, { text }) => sum + visibleWidth(text) + GAP, -GAP);
    while (shown.length > 2 && needed() > area.width) shown.splice(-3, 1);
    let { x } = area;
    for (const { binding, text } of shown) {
      const width = visibleWidth(text);
      area.targets.push({ ...area, x, width, click: () => binding.run() });
      x += width + GAP;
    }
    return lines([shown.map(({ text }) => text).join(" ".repeat(GAP))])(area);
  };
}
