import { runInNewContext } from "node:vm";
import { Markdown } from "@earendil-works/pi-tui";
import { clean, theme, wrap } from "../kit/index.ts";

const MOST_MS = 1000;

/** What a model writes when it is caught in a loop can take the parser minutes, or its whole stack. That stays plain. */
export function markdownLines(text: string, width: number): readonly string[] {
  const source = clean(text);
  const render = (): string[] => rendered(source, width).map((line) => `${line}\x1b[0m`);
  try {
    return runInNewContext("render()", { render }, { timeout: MOST_MS }) as string[];
  } catch {
    return wrap(source, width);
  }
}

function rendered(source: string, width: number): readonly string[] {
  const { accent, muted, border, plain, bold, italic, underline, struck } = theme;
  const styles = {
    heading: accent,
    link: underline,
    linkUrl: muted,
    code: accent,
    codeBlock: plain,
    codeBlockBorder: border,
    quote: muted,
    quoteBorder: border,
    hr: border,
    listBullet: muted,
    bold,
    italic,
    underline,
    strikethrough: struck,
  };
  // Costs are written with dollar signs, which would pass for formulas.
  return new Markdown(source, 0, 0, styles, undefined, { renderLatex: false }).render(width);
}
