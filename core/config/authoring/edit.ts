import { isDeepStrictEqual } from "node:util";
import { isCollection, isMap, isNode, isSeq, type Document } from "yaml";
import { ArcherError } from "../../protocol/index.ts";
import type { KeyPath } from "../mistakes.ts";
import { dataOf, parseYaml } from "../parse.ts";
import { insertMember, removeMember, swapMembers } from "./members.ts";
import {
  block,
  columnOf,
  endOf,
  indentOf,
  inline,
  isBlank,
  lineEndOf,
  nextLineStart,
  splice,
  startOf,
} from "./source.ts";

/** For `insert` and `swap`, the path ends in an index. `swap` exchanges that item and the next. */
export type Edit = { kind: "set" | "insert"; at: KeyPath; value: unknown } | { kind: "remove" | "swap"; at: KeyPath };

/**
 * Splices the source text, as printing the parsed document again would lay out every line anew.
 * The result is read back: an edit that would mean more or less than was asked, as through an alias, is refused.
 */
export function editText(text: string, edit: Edit): string {
  const ending = text === "" || text.endsWith("\n") ? "" : lineEndOf(text);
  const before = parseYaml(text + ending);
  const edited = before.errors.length === 0 ? spliced(text + ending, before, edit) : undefined;
  if (edited === undefined || !reads(edited, changed(dataOf(before), edit.at, edit))) {
    throw new ArcherError("refused", `${edit.at.join(".")} cannot be changed here without changing something else.`, {
      cure: "Edit the file by hand: it has a YAML mistake, or an anchor or alias at this place.",
    });
  }
  return ending ? edited.replace(/\r?\n$/, "") : edited;
}

function spliced(text: string, document: Document, edit: Edit): string | undefined {
  if (edit.kind === "set") return withValue(text, document, edit.at, edit.value);
  const parent = document.getIn(edit.at.slice(0, -1), true);
  if (!isCollection(parent)) return undefined;
  const index = indexIn(parent, edit.at.at(-1));
  if (edit.kind === "insert") return insertMember(text, parent, index, [edit.value]);
  if (edit.kind === "remove") return parent.items[index] ? removeMember(text, parent, index) : undefined;
  return isSeq(parent) && parent.items[index] && parent.items[index + 1] ? swapMembers(text, parent, index) : undefined;
}

function withValue(text: string, document: Document, at: KeyPath, value: unknown): string | undefined {
  if (at.length === 0) return text + block(text, value, 0);
  const [above, last] = [at.slice(0, -1), at.at(-1)!];
  const parent = document.getIn(above, true);
  if (!isCollection(parent)) return withValue(text, document, above, { [last]: value });
  const index = indexIn(parent, last);
  if (index < 0) return insertMember(text, parent, parent.items.length, { [last]: value });

  const pair = isMap(parent) ? parent.items[index] : undefined;
  const node = pair ? pair.value : parent.items[index];
  const written = inline(value, parent.flow === true);
  if (isNode(node) && !isBlank(node)) return splice(text, startOf(node), endOf(text, node), written);
  if (!pair) return undefined;
  const end = endOf(text, pair);
  if (parent.flow || typeof value !== "object")
    return splice(text, end, end, `${text[end - 1] === ":" ? "" : ":"} ${written}`);
  const below = nextLineStart(text, end);
  return splice(text, below, below, block(text, value, columnOf(text, startOf(pair)) + indentOf(text)));
}

function indexIn(collection: unknown, segment: string | number | undefined): number {
  return isMap(collection) ? collection.items.findIndex(({ key }) => String(key) === segment) : Number(segment);
}

/** The data as it should be after the edit. */
function changed(data: unknown, [segment, ...rest]: KeyPath, edit: Edit): unknown {
  if (segment === undefined) return edit.kind === "set" ? edit.value : undefined;
  if (!Array.isArray(data)) {
    const mapping = (data ?? {}) as Record<string, unknown>;
    return { ...mapping, [segment]: changed(mapping[segment], rest, edit) };
  }
  const index = Number(segment);
  if (rest.length > 0 || edit.kind === "set") return data.with(index, changed(data[index], rest, edit));
  if (edit.kind === "insert") return data.toSpliced(index, 0, edit.value);
  return edit.kind === "remove" ? data.toSpliced(index, 1) : data.toSpliced(index, 2, data[index + 1], data[index]);
}

function reads(text: string, expected: unknown): boolean {
  const document = parseYaml(text);
  try {
    return document.errors.length === 0 && isDeepStrictEqual(essence(dataOf(document)), essence(expected));
  } catch {
    // An alias has lost its anchor.
    return false;
  }
}

/** A mapping that has lost its last key reads as no value. */
function essence(data: unknown): unknown {
  if (Array.isArray(data)) return data.map(essence);
  if (typeof data !== "object") return data;
  const entries = Object.entries(data ?? {}).map(([key, value]) => [key, essence(value)]);
  const filled = entries.filter(([, value]) => value !== undefined);
  return filled.length > 0 ? Object.fromEntries(filled) : undefined;
}
