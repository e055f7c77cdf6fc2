import { Document, isCollection, isNode, isPair, visit, type Node, type Pair, type ToStringOptions } from "yaml";

/** An entry of a mapping, or an item of a list. */
export type Member = Pair | Node;

export function splice(text: string, start: number, end: number, replacement: string): string {
  return text.slice(0, start) + replacement + text.slice(end);
}

export function lineStart(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1;
}

export function nextLineStart(text: string, offset: number): number {
  return text.indexOf("\n", offset) + 1 || text.length;
}

export function columnOf(text: string, offset: number): number {
  return offset - lineStart(text, offset);
}

export function startsLine(text: string, offset: number): boolean {
  return text.slice(lineStart(text, offset), offset).trim() === "";
}

export function lineEndOf(text: string): string {
  return /\r?\n/.exec(text)?.[0] ?? "\n";
}

/** The step by which this file indents. */
export function indentOf(text: string): number {
  return /^( +)[^\s#-]/m.exec(text)?.[1]!.length ?? 2;
}

/** The value of a key that has none. */
export function isBlank(node: unknown): boolean {
  return !isNode(node) || node.range![0] === node.range![1];
}

export function startOf(member: Member): number {
  return (isPair(member) ? (member.key as Node) : member).range![0];
}

/** Where the content ends. A node's own range takes in the comments and blank lines after it. */
export function endOf(text: string, member: Member): number {
  if (isPair(member)) {
    if (!isBlank(member.value)) return endOf(text, member.value as Node);
    const keyEnd = endOf(text, member.key as Node);
    return keyEnd + (/^ *:/.exec(text.slice(keyEnd))?.[0].length ?? 0);
  }
  if (isCollection(member) && !member.flow) return endOf(text, member.items.at(-1) as Member);
  return text.slice(0, member.range![1]).trimEnd().length;
}

/** On one line. Inside brackets, more characters need quotes. */
export function inline(value: unknown, inBrackets: boolean): string {
  const written = print(inBrackets ? [value] : value, { collectionStyle: "flow" });
  return inBrackets ? written.slice(1, -1).trim() : written;
}

/** Whole lines in the manner of `text`, at a column. Each item of a list takes one line. */
export function block(text: string, value: unknown, column: number): string {
  const lines = print(value, { indent: indentOf(text) }).split("\n");
  return lines.map((line) => " ".repeat(column) + line + lineEndOf(text)).join("");
}

function print(value: unknown, style: ToStringOptions): string {
  const document = new Document(value, { aliasDuplicateObjects: false });
  visit(document, {
    Collection(key, node) {
      if (typeof key === "number") node.flow = true;
    },
    Scalar(_, node) {
      if (String(node.value).includes("\n")) node.type = "QUOTE_DOUBLE";
    },
  });
  return document.toString({ ...style, lineWidth: 0, doubleQuotedAsJSON: true }).trim();
}
