import { truncateToWidth, visibleWidth } from "@earendil-works/pi-tui";
import { lines, type Widget } from "./layout.ts";
import { theme, type Ink, type Style } from "./theme.ts";

interface PaneOptions {
  title?: string;
  /** Shown in place of a title, with the active one marked. */
  tabs?: { names: readonly string[]; active: string; select(name: string): void };
  /** At the right end of the top border. */
  note?: string;
  /** At the right end of the bottom border. It is asked after the content is drawn, so it can tell the scroll position. */
  foot?: () => string;
  /** Colours the border, as `accent` does for the pane that has the keys. */
  ink?: Ink;
}

/** The cells that a pane's borders and padding take from its content. */
export const PANE_FRAME = { width: 4, height: 2 };

export function pane({ title = "", tabs, note = "", foot, ink = "border" }: PaneOptions, content: Widget): Widget {
  return (area) => {
    const [width, height] = [area.width - PANE_FRAME.width, area.height - PANE_FRAME.height];
    if (width < 1 || height < 1) return lines([])(area);
    const border = theme[ink];
    let x = area.x + 3;
    const labels = tabs?.names.map((name) => {
      area.targets.push({ x, y: area.y, width: visibleWidth(name), height: 1, click: () => tabs.select(name) });
      x += visibleWidth(name) + 3;
      return name === tabs.active ? theme.accent(theme.bold(theme.underline(name))) : theme.muted(name);
    });
    const heading = labels?.join(border(" ─ ")) ?? theme.bold(ink === "border" ? title : border(title));
    const body = content({ ...area, x: area.x + 2, y: area.y + 1, width, height });
    const side = border("│");
    return [
      border("╭─") + edge(heading, note, width, border) + border("─╮"),
      ...body.map((line) => `${side} ${line} ${side}`),
      border("╰─") + edge("", foot?.() ?? "", width, border) + border("─╯"),
    ];
  };
}

/** Of facts on the right that are joined by dots, the last give way. */
function edge(left: string, right: string, width: number, border: Style): string {
  const start = left && width > 2 ? ` ${truncateToWidth(left, width - 2, "…")} ` : "";
  const room = width - visibleWidth(start);
  const kept = right.split(" · ");
  while (kept.length > 0 && visibleWidth(kept.join(" · ")) + 2 > room) kept.pop();
  const end = kept[0] ? ` ${theme.muted(kept.join(" · "))} ` : "";
  return start + border("─".repeat(room - visibleWidth(end))) + end;
}
