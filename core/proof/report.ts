import type { Token } from "markdown-it";
import { oneLine } from "../protocol/index.ts";
import { blocksOf, isArcherBlock } from "./markdown.ts";

const HEADLINE_LENGTH = 60;
/** A heading that says nothing about the change, and so makes no commit subject. */
const STOCK_HEADING =
  /^(final )?(summary( of changes)?|report|overview|changes( made)?|results?|findings|what changed)$/i;

/** The report's title, or else its first line of prose. */
export function headlineOf(report: string): string {
  const tokens = blocksOf(report);
  const titles = tokens.filter(
    (_, index) => tokens[index - 1]?.type === "heading_open" && tokens[index - 1]!.tag === "h1",
  );
  const line =
    [...titles, ...tokens.filter(({ type }) => type === "inline")]
      .map(({ content }) => oneLine(content.split("\n", 1)[0]!.replaceAll(/\*\*|`/g, "")).replace(/[.:]$/, ""))
      .find((text) => text && !STOCK_HEADING.test(text)) ?? "";
  const short = oneLine(line, HEADLINE_LENGTH);
  return (short === line ? line : short.replace(/,? \S{0,15}…$/, "…")) || "Changes without a headline";
}

/** A report as a part of a larger document: without its title and its blocks, and with headings below `level`. */
export function embedded(report: string, level: number): string {
  const lines: (string | undefined)[] = report.split(/\r\n?|\n/);
  for (const [index, token] of blocksOf(report).entries()) {
    if (!token.map) continue;
    const [from, to] = token.map;
    if (isArcherBlock(token) || (index === 0 && token.tag === "h1")) {
      lines.fill(undefined, from, to);
    } else if (token.type === "heading_open" && token.markup.startsWith("#")) {
      const depth = Math.min(6, level + Math.max(1, token.markup.length - 1));
      lines[from] = lines[from]?.replace(token.markup, "#".repeat(depth));
    } else if (token.type === "fence" && token.level === 0 && !isClosed(token, lines[to - 1])) {
      // A fence that was left open would swallow the rest of the document.
      lines.push(token.markup);
    }
  }
  return lines
    .filter((line) => line !== undefined)
    .join("\n")
    .trim();
}

function isClosed({ markup, map }: Token, lastLine = ""): boolean {
  return map![1] - map![0] > 1 && lastLine.trim().startsWith(markup);
}
