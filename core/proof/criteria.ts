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
const SCENARIO = /^(\*\*|__)?Given\b/;
const ID_CELL = /^\W*(AC[- ]?)?\d+\W*$/i;

interface Item {
  text: string;
  children: Item[];
}

type Block = Item | { text: string; level?: number };
type Section = "criteria" | "excluded" | "other";

/** The PRD's checkbox items and the items under a heading such as "Acceptance criteria", in the order written. */
export function criteriaOf(prd: string): string[] {
  const criteria: string[][] = [];
  let titles: { level: number; section: Section }[] = [];
  let previous: Block | undefined;
  for (const block of outlineOf(blocksOf(tidied(prd)))) {
    if ("children" in block) {
      criteria.push(criteriaIn(block, titles.findLast(({ section }) => section !== "other")?.section ?? "other"));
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
  const texts = criteria.flat().map((text) => text.replace(OWN_NUMBER, ""));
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

/**
 * Markdown would glue a label to the list item above it, and does not know a word processor's bullets. A line that
 * opens with its own number or with "Given" is an item without a bullet.
 */
function tidied(prd: string): string {
  return prd
    .split(/\r\n?|\n/)
    .map((line, index, lines) => {
      const isUnderlined = /^(=+|-{2,})\s*$/.test(lines[index + 1] ?? "");
      if (LABEL.test(line) && !isUnderlined) return `\n${line}\n`;
      if (OWN_NUMBER.test(line) || SCENARIO.test(line)) return `- ${line}`;
      return line.replace(/^(\s*)[•◦▪]\s/, "$1- ").replace(/^(\s*)[☐☑]\s/, "$1- [ ] ");
    })
    .join("\n");
}

/** Headings and labels (with a level), paragraphs, and the outermost list items. A row of a table is an item too. */
function outlineOf(tokens: Token[]): Block[] {
  const outline: Block[] = [];
  const open: Item[] = [];
  for (const [index, token] of tokens.entries()) {
    const parent = open.at(-1);
    if (token.type === "list_item_open" || token.type === "tr_open") {
      const item = { text: "", children: [] };
      if (tokens[index - 1]?.type !== "thead_open") (parent?.children ?? outline).push(item);
      open.push(item);
    } else if (token.type === "list_item_close" || token.type === "tr_close") {
      open.pop();
    } else if (token.type === "inline") {
      const text = token.content.replaceAll(/\s+/g, " ").trim();
      const { type, tag } = tokens[index - 1]!;
      if (parent && type === "td_open") parent.text = withCell(parent.text, text);
      else if (parent) parent.text = `${parent.text} ${text}`.trim();
      else if (type === "heading_open") outline.push({ text, level: Number(tag.slice(1)) });
      else outline.push(paragraphOf(text));
    }
  }
  return outline;
}

function withCell(row: string, cell: string): string {
  if (!row) return ID_CELL.test(cell) ? "" : cell;
  return cell ? `${row}; ${cell}` : row;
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
