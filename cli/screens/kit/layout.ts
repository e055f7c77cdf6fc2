import { fit } from "./text.ts";

export interface Rect {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface MouseTarget extends Rect {
  /** `row` counts from the target's top. */
  click?: (row: number) => unknown;
  wheel?: (lines: number) => void;
}

/** A part of the screen. A widget that takes the mouse adds itself to `targets`, which the whole frame shares. */
interface Area extends Rect {
  targets: MouseTarget[];
}

/** Gives exactly `height` lines of `width` cells. Widgets are built anew for each frame. */
export type Widget = (area: Area) => string[];

/** Cells, or a share of those that the fixed parts leave. */
export type Part = [size: number | { share: number }, widget: Widget];

/** Styled lines, cut or padded to the area. */
export function lines(content: readonly string[] | ((area: Rect) => readonly string[])): Widget {
  return (area) => {
    const shown = typeof content === "function" ? content(area) : content;
    return Array.from({ length: area.height }, (_, row) => fit(shown[row] ?? "", area.width));
  };
}

export function rows(...parts: Part[]): Widget {
  return (area) =>
    divide(parts, area.height).flatMap(({ widget, start, size }) =>
      widget({ ...area, y: area.y + start, height: size }),
    );
}

export function columns(...parts: Part[]): Widget {
  return (area) => {
    const drawn = divide(parts, area.width).map(({ widget, start, size }) =>
      widget({ ...area, x: area.x + start, width: size }),
    );
    return Array.from({ length: area.height }, (_, row) => drawn.map((column) => column[row]).join(""));
  };
}

/** Leaves a cell free on either side, which lines text up with the panes' borders. */
export function inset(widget: Widget): Widget {
  return columns([1, lines([])], [{ share: 1 }, widget], [1, lines([])]);
}

export function clickable(click: (row: number) => unknown, widget: Widget): Widget {
  return (area) => {
    area.targets.push({ ...area, click });
    return widget(area);
  };
}

/** The sizes add up to `total`, whatever was asked for: the last part takes or gives the difference. */
function divide(parts: readonly Part[], total: number): { widget: Widget; start: number; size: number }[] {
  const fixed = parts.reduce((sum, [size]) => sum + (typeof size === "number" ? size : 0), 0);
  let shares = parts.reduce((sum, [size]) => sum + (typeof size === "number" ? 0 : size.share), 0);
  let spare = Math.max(0, total - fixed);
  let end = 0;
  const placed = parts.map(([wanted, widget], index) => {
    const start = end;
    const size = typeof wanted === "number" ? wanted : Math.round((spare * wanted.share) / shares);
    if (typeof wanted !== "number") [spare, shares] = [spare - size, shares - wanted.share];
    end = index === parts.length - 1 ? total : Math.min(total, start + Math.max(0, size));
    return { widget, start, size: end - start };
  });
  return placed.filter(({ size }) => size > 0);
}
