import { isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit, type Document, type Node } from "yaml";
import { isCrowded, MOST_ENTRIES } from "./crowding.ts";
import { fileMistake, MOST_MISTAKES, withoutData } from "./mistakes.ts";
import type { Flaw, KeyPath, Mistake, ParsedConfig } from "./mistakes.ts";
import { meaningSlips, syntaxSlips, type Slip } from "./syntax.ts";
import { validate } from "./validate.ts";

const MOST_ALIASES = 200;

export function parseYaml(text: string, lineCounter?: LineCounter): Document.Parsed {
  // The parser knows neither a web page's no-break spaces nor a lone CR. One character for each keeps the positions.
  const spaced = text.replaceAll(/\p{Space_Separator}/gu, " ").replaceAll(/\r(?!\n)/g, "\n");
  return parseDocument(spaced, { lineCounter, merge: true, uniqueKeys: false, prettyErrors: false, logLevel: "error" });
}

/** Throws where the aliases are too many, or lack their anchors. */
export function dataOf(document: Document): unknown {
  // The parser bounds the uses of each anchor, but searches the whole document for each alias.
  let aliases = 0;
  visit(document, {
    Alias: () => {
      aliases += 1;
    },
  });
  if (aliases > MOST_ALIASES) throw new Error(`there are ${aliases}, and the limit is ${MOST_ALIASES}`);
  // zod would pass over a key of this name unchecked.
  const reviver = (key: unknown, value: unknown): unknown => (key === "__proto__" ? undefined : value);
  return document.toJS({ maxAliasCount: MOST_ALIASES, reviver });
}

export function parseConfig(path: string, text: string): ParsedConfig {
  if (isCrowded(text)) {
    return withoutData(path, `The file has too many keys, items and brackets: the limit is ${MOST_ENTRIES}.`);
  }
  const lines = new LineCounter();
  const document = parseYaml(text, lines);
  const place = ({ start, end, ...rest }: Slip): Mistake => {
    const { line, col } = lines.linePos(start);
    return { path, line, column: col, length: end - start, ...rest };
  };
  const locate = ({ at, onKey, ...rest }: Flaw): Mistake => {
    const [start = 0, end = 0] = nodeAt(document, at, onKey)?.range ?? [];
    const lineEnd = text.indexOf("\n", start);
    return place({ start, end: lineEnd < 0 ? end : Math.min(end, lineEnd), ...rest });
  };

  const syntax = syntaxSlips(text, document);
  const slips = (syntax.length > 0 ? syntax : meaningSlips(document)).slice(0, MOST_MISTAKES).map(place);
  let raw: unknown;
  try {
    raw = dataOf(document);
  } catch (error) {
    const cause = `The file's aliases cannot be expanded: ${(error as Error).message}.`;
    return { data: {}, isReadable: false, mistakes: slips.length > 0 ? slips : [fileMistake(path, cause)], locate };
  }
  const { data, flaws } = validate(raw, (at) => {
    const node = nodeAt(document, at);
    return isScalar(node) ? (node.source ?? "") : "";
  });
  const isReadable = syntax.length === 0;
  const found = isReadable ? flaws.slice(0, MOST_MISTAKES).map(locate) : [];
  return { data, isReadable, mistakes: [...slips, ...found], locate };
}

/** The node at a path, or the last one on the way there. */
function nodeAt(document: Document, at: KeyPath, onKey = false): Node | undefined {
  let node: unknown = document.contents;
  let key: unknown;
  for (const segment of at) {
    const pair = isMap(node)
      ? node.items.find((item) => isScalar(item.key) && String(item.key.value) === segment)
      : undefined;
    const child: unknown = pair ? (pair.value ?? pair.key) : isSeq(node) ? node.items[Number(segment)] : undefined;
    if (!child) break;
    [node, key] = [child, pair?.key];
  }
  const chosen = onKey && key ? key : node;
  return isNode(chosen) ? chosen : undefined;
}
