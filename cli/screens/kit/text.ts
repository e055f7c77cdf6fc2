import { truncateToWidth, visibleWidth, wrapTextWithAnsi } from "@earendil-works/pi-tui";
import { printable } from "../../../core/protocol/index.ts";

/** Foreign text, safe to style and to measure. For a single line, `oneLine` does the same. */
export function clean(text: string): string {
  return printable(text).replaceAll("\t", "    ");
}

/** Styled text in exactly `width` cells. */
export function fit(text: string, width: number): string {
  const spare = width - visibleWidth(text);
  return spare >= 0 ? text + " ".repeat(spare) : truncateToWidth(text, width, "…", true);
}

/** `left` and `right` at the two ends of `width` cells. It is `left` that gives way. */
export function spread(left: string, right: string, width: number): string {
  const room = width - visibleWidth(right) - 1;
  return right && room > 0 ? `${fit(left, room)} ${right}` : fit(left, width);
}

/** Styled text as lines of at most `width` cells. The lines after the first hang under the end of `lead`. */
export function wrap(text: string, width: number, lead = ""): string[] {
  const indent = visibleWidth(lead);
  const wrapped = wrapTextWithAnsi(text, Math.max(1, width - indent));
  // A colour that goes on in the next line must not reach the border between them.
  return wrapped.map((line, index) => `${index === 0 ? lead : " ".repeat(indent)}${line}\x1b[0m`);
}

export function widest(texts: readonly string[]): number {
  return texts.reduce((width, text) => Math.max(width, visibleWidth(text)), 0);
}
