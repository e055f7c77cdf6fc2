import { isSeq, type YAMLMap, type YAMLSeq } from "yaml";
import {
  block,
  columnOf,
  endOf,
  inline,
  lineEndOf,
  lineStart,
  nextLineStart,
  splice,
  startOf,
  startsLine,
  type Member,
} from "./source.ts";

export type Collection = YAMLMap | YAMLSeq;
type Span = [start: number, end: number];

const COMMENT_OR_BLANK = /^\s*(#|$)/;

/** `addition` is a list of one item, or a mapping of one key. */
export function insertMember(text: string, collection: Collection, index: number, addition: object): string {
  const members = collection.items as Member[];
  const [before, after] = [members[index - 1], members[index]];
  if (!collection.flow) {
    const at = before ? nextLineStart(text, endOf(text, before)) : linesOf(text, collection, 0)[0];
    return splice(text, at, at, block(text, addition, columnOf(text, startOf(collection))));
  }
  const written = inline(addition, true).slice(1, -1).trim();
  if (after) {
    const at = startOf(after);
    const gap = startsLine(text, at) ? lineEndOf(text) + " ".repeat(columnOf(text, at)) : " ";
    return splice(text, at, at, `${written},${gap}`);
  }
  const at = before ? endOf(text, before) : startOf(collection) + 1;
  return splice(text, at, at, before ? `, ${written}` : isSeq(collection) ? written : ` ${written} `);
}

/** Comments on lines of their own stay. */
export function removeMember(text: string, collection: Collection, index: number): string {
  const member = collection.items[index] as Member;
  if (collection.flow) return removeFromBrackets(text, [startOf(member), endOf(text, member)]);
  const [start, end] = linesOf(text, collection, index);
  const [first = "", ...rest] = text.slice(start, end).split(/(?<=\n)/);
  // The first key of a list's item shares its line with the dash.
  const dash = first.slice(0, columnOf(text, startOf(collection))).trimEnd();
  const kept = rest.filter((line) => COMMENT_OR_BLANK.test(line)).join("");
  return splice(text, start, end, (dash && dash + lineEndOf(text)) + kept);
}

/** Swaps an item with the next one. The comments right above an item move with it. */
export function swapMembers(text: string, list: YAMLSeq, index: number): string {
  const spanOf = (position: number): Span => {
    const member = list.items[position] as Member;
    if (list.flow) return [startOf(member), endOf(text, member)];
    const [top, end] = linesOf(text, list, position);
    let start = top;
    const limit = position > 0 ? linesOf(text, list, position - 1)[1] : 0;
    while (start > limit && /^\s*#/.test(text.slice(lineStart(text, start - 1), start)))
      start = lineStart(text, start - 1);
    return [start, end];
  };
  const [first, second] = [spanOf(index), spanOf(index + 1)];
  return splice(
    text,
    first[0],
    second[1],
    text.slice(...second) + text.slice(first[1], second[0]) + text.slice(...first),
  );
}

function linesOf(text: string, collection: Collection, index: number): Span {
  const member = collection.items[index] as Member;
  let start = lineStart(text, startOf(member));
  if (isSeq(collection)) {
    const dash = `${" ".repeat(columnOf(text, startOf(collection)))}-`;
    while (start > 0 && !text.startsWith(dash, start)) start = lineStart(text, start - 1);
  }
  return [start, nextLineStart(text, endOf(text, member))];
}

function removeFromBrackets(text: string, [start, end]: Span): string {
  const commaAfter = /^\s*, */.exec(text.slice(end))?.[0] ?? "";
  const commaBefore = commaAfter ? "" : (/, *$/.exec(text.slice(lineStart(text, start), start))?.[0] ?? "");
  const at = start - commaBefore.length;
  const rest = splice(text, at, end + commaAfter.length, "");
  const line: Span = [lineStart(rest, at), nextLineStart(rest, at)];
  return rest.slice(...line).trim() === "" ? splice(rest, ...line, "") : rest;
}
