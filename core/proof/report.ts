import type { Token } from "markdown-it";
import { oneLine } from "../protocol/index.ts";
import { blocksOf, isArcherBlock } from "./markdown.ts";

const HEADLINE_LENGTH = 60;

/** The report's title, or else its first line of prose. */
export function headlineOf(report: string): string {
  const tokens = blocksOf(report);
  const texts = tokens.filter(({ type, content }) => type === "inline" && content.trim());
  const title = tokens.findIndex(({ type, tag }) => type === "heading_open" && tag === "h1");
  const source = (title >= 0 && tokens[title + 1]?.content) || texts[0]?.content || "";
  const line = oneLine(source.split("\n", 1)[0]!.replaceAll(/\*\*|`/g, "")).replace(/[.:]$/, "");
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
