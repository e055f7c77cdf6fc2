import { ThemeColor, ThemeIcon, type Command, type TreeItem } from "vscode";
import { oneLine, problemOf, type Tone } from "../../core/protocol/index.ts";
import { statusLook, type Look } from "../../webview/looks.ts";
import type { Target } from "../../webview/messages.ts";

/** A tree row as plain data, so that two of them can be compared. */
export interface Row {
  /** Unique among its siblings. */
  key: string;
  item: Omit<TreeItem, "id" | "collapsibleState">;
  target?: Target;
  isExpanded?: boolean;
  children?: () => Row[] | Promise<Row[]>;
}

const COLOURS: Record<Tone, string | undefined> = {
  plain: undefined,
  muted: "descriptionForeground",
  good: "charts.green",
  warning: "editorWarning.foreground",
  bad: "errorForeground",
};

export function iconOf({ icon, tone }: Look): ThemeIcon {
  const colour = COLOURS[tone];
  return new ThemeIcon(icon, colour === undefined ? undefined : new ThemeColor(colour));
}

export function onClick(name: string, target: Target): Command {
  return { command: `archer.${name}`, title: "Open", arguments: [target] };
}

export function unreadable(error: unknown): Row[] {
  const item = { label: oneLine(problemOf(error).message), iconPath: iconOf(statusLook("failed")) };
  return [{ key: "unreadable", item }];
}

/** The menus in package.json match a row by the actions that it lists. */
export function offering(kind: string, actions: readonly string[] = []): string {
  return ` ${[`is:${kind}`, ...actions].join(" ")} `;
}
