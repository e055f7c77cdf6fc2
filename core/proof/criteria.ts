import { stripVTControlCharacters } from "node:util";
import type { Token } from "markdown-it";
import { blocksOf } from "./markdown.ts";

const PHRASE =
  "acceptance (criteri(a|on)|tests?|checklist|scenarios)|(success|exit|completion) criteria|definition of done|done when";
/** The phrase opens or closes the title. In its middle, it is only mentioned. */
const CRITERIA_TITLE = new RegExp(
  String.raw`^[\W\d]*((${PHRASE})\b|(acceptance|criteria|acs?|dod)\W*$)|\b(${PHRASE})( \(.*\))?\W*$`,
  "i",
);
const EXCLUDED_TITLE = /^[\W\d]*(out[ -]of[ -]scope|not in scope|non-?goals|open questions|future work)\b/i;
const CHECKBOX = /^\[[ xX]?\](\s+|$)/;
const OWN_NUMBER = /^(\*\*)?AC[- ]?\d+(\*\*)?[:.)]?(\*\*)?\s+([-–—]\s+)?/i;
/** A line that serves as a heading without being one: all bold, ending in a colon, or the bare words. */
const LABEL = /^(?:(\*\*|__)[^\n]{1,80}\1:?|(?!\d+[.)] )[\p{L}\d][^\n]{0,80}:|acceptance criteria)[ \t]*$/iu;
const LABEL_LEVEL = 7;
const GIVEN = /^(\*\*|__)?Given\b/;
const THEN = /\bthen\b/i;
/** As in "AC1 matters most". */
const MENTIONED_NUMBER = /^AC[- ]?\d+ +\p{Ll}/u;
const ID_CELL = /^\W*(AC[- ]?)?\d+\W*$/i;
const ID_COLUMN = /^\W*(id|no|nr|number|ac)?\W*$/i;
const CRITERIA_COLUMN = /\b(criteri(a|on)|ac|requirement|scenario|given|expected|expectation)s?\b/i;
/** More lines than a scenario takes to come to its "Then". */
const LONGEST_SCENARIO = 20;

interface Item {
  text: string;
  children: Item[];
  /** A row of a table whose columns do not say that it holds criteria. Beside a list, such a table only explains. */
  isData?: boolean;
}

type Block = Item | { text: string; level?: number };
type Section = "criteria" | "excluded" | "other";
type Title = { level: number; section: Section };

/** The PRD's checkbox items and the items under a heading such as "Acceptance criteria", in the order written. */
export function criteriaOf(prd: string): string[] {
  const items: { item: Item; title?: Title }[] = [];
  let titles: Title[] = [];
  let previous: Block | undefined;
  for (const block of outlineOf(blocksOf(tidied(withPlainSpaces(prd))))) {
    if ("children" in block) {
      items.push({ item: block, title: titles.findLast(({ section }) => section !== "other") });
    } else if (block.level !== undefined) {
      const title = { level: block.level, section: sectionOf(block.text) };
      // "The user can:" right under a label introduces that label's list.
      const introduces = title.section === "other" && isLabel(block) && isLabel(previous);
      if (!introduces) titles = [...titles.filter(({ level }) => level < title.level), title];
    } else if (previous && "children" in previous) {
      titles = titles.filter(({ level }) => level < LABEL_LEVEL);
    }
    previous = block;
  }
  const withList = new Set(items.filter(({ item }) => !item.isData).map(({ title }) => title));
  const texts = items
    .filter(({ item, title }) => !(item.isData && withList.has(title)))
    .flatMap(({ item, title }) => criteriaIn(item, title?.section ?? "other"))
    .map((text) => text.replace(OWN_NUMBER, ""));
  return [...new Set(texts.filter(Boolean))];
}

function isLabel(block: Block | undefined): boolean {
  return block !== undefined && "level" in block && block.level === LABEL_LEVEL;
}

/** A paragraph is a label also where it opens with one in bold, or leads up to a colon. */
function paragraphOf(text: string): Block {
  const label = LABEL.test(text)
    ? text
    : (/^\*\*[^*]{1,80}(:\*\*|\*\*:)/.exec(text) ?? /[^.]*:$/.exec(text.slice(-100)))?.[0];
  return label === undefined ? { text } : { text: label, level: LABEL_LEVEL };
}

/** Text from a web page or a terminal has spaces and unseen marks that keep Markdown from finding its lists. */
function withPlainSpaces(text: string): string {
  return stripVTControlCharacters(text)
    .replaceAll(/\p{Zs}/gu, " ")
    .replaceAll(/[\u200b\ufeff]/g, "");
}

/** Markdown would glue a label to the list item above it, and knows no item with a word processor's bullet or none. */
function tidied(prd: string): string {
  return prd
    .split(/\r\n?|\n/)
    .map((line, index, lines) => {
      const isUnderlined = /^(=+|-{2,})\s*$/.test(lines[index + 1] ?? "");
      if (LABEL.test(line) && !isUnderlined) return `\n${line}\n`;
      if (isNumbered(line) || opensScenario(lines, index)) return `- ${line}`;
      return line.replace(/^(\s*)[•◦▪]\s/, "$1- ").replace(/^(\s*)[☐☑]\s/, "$1- [ ] ");
    })
    .join("\n");
}

function isNumbered(line: string): boolean {
  return OWN_NUMBER.test(line) && !MENTIONED_NUMBER.test(line);
}

/** A "Given" without a "then" is prose. Right under an item's title or another "Given", it goes on with that. */
function opensScenario(lines: string[], index: number): boolean {
  if (!GIVEN.test(lines[index]!)) return false;
  const above = lines[index - 1] ?? "";
  const isOpen = /^\s*([-*+]|\d+[.)]) /.test(above) || isNumbered(above) || GIVEN.test(above);
  if (isOpen && !THEN.test(above) && !LABEL.test(above)) return false;
  const below = lines.slice(index, index + LONGEST_SCENARIO).join("\n");
  return THEN.test(below.split(/\n\s*\n(?!\W*(?:and|but|when|then)\b)/i)[0]!);
}

/** Headings and labels (with a level), paragraphs, and the outermost list items. A row of a table is an item too. */
function outlineOf(tokens: Token[]): Block[] {
  const outline: Block[] = [];
  const open: Item[] = [];
  let columns: string[] = [];
  for (const [index, token] of tokens.entries()) {
    const parent = open.at(-1);
    if (token.type === "table_open") {
      columns = [];
    } else if (token.type === "list_item_open" || token.type === "tr_open") {
      const isData = token.type === "tr_open" && !columns.some((name) => CRITERIA_COLUMN.test(name));
      const item = { text: "", children: [], isData };
      if (tokens[index - 1]?.type !== "thead_open") (parent?.children ?? outline).push(item);
      open.push(item);
    } else if (token.type === "list_item_close" || token.type === "tr_close") {
      open.pop();
    } else if (token.type === "inline") {
      const text = token.content.replaceAll(/\s+/g, " ").trim();
      const { type, tag } = tokens[index - 1]!;
      if (type === "th_open") columns.push(text);
      else if (parent && type === "td_open") {
        const isId = tokens[index - 2]!.type === "tr_open" && ID_COLUMN.test(columns[0]!) && ID_CELL.test(text);
        if (!isId) parent.text = [parent.text, text].filter(Boolean).join("; ");
      } else if (parent) parent.text = `${parent.text} ${text}`.trim();
      else if (type === "heading_open") outline.push({ text, level: Number(tag.slice(1)) });
      else outline.push(paragraphOf(text));
    }
  }
  return outline;
}

function sectionOf(title: string): Section {
  const words = title.slice(0, 100).replaceAll("_", " ");
  return EXCLUDED_TITLE.test(words) ? "excluded" : CRITERIA_TITLE.test(words) ? "criteria" : "other";
}

/** Plain items below a criterion are its details. A checkbox is always a criterion of its own. */
function criteriaIn(item: Item, around: Section): string[] {
  const isCheckbox = CHECKBOX.test(item.text);
  const own = item.children.length > 0 && !isCheckbox ? sectionOf(item.text) : "other";
  const section = own === "other" ? around : own;
  if (section === "excluded") return [];
  const isGroup = own === "criteria" || item.children.some(hasCheckbox);
  if (!isCheckbox && (section === "other" || isGroup)) {
    return item.children.flatMap((child) => criteriaIn(child, section));
  }
  return [withDetails(item), ...item.children.filter(hasCheckbox).flatMap((child) => criteriaIn(child, "other"))];
}

function hasCheckbox({ text, children }: Item): boolean {
  return CHECKBOX.test(text) || children.some(hasCheckbox);
}

function withDetails({ text, children }: Item): string {
  const own = text.replace(CHECKBOX, "");
  const details = children.filter((child) => !hasCheckbox(child)).map(withDetails);
  return details.length > 0 ? `${own.replace(/[:.]$/, "")}: ${details.join("; ")}` : own;
}
