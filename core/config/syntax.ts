import { isScalar, visit, type Document, type Scalar, type YAMLError } from "yaml";
import { quoted } from "./mistakes.ts";

/** A mistake that is known by its place in the text. */
export interface Slip {
  start: number;
  end: number;
  message: string;
  suggestion?: string;
}

/** Where the parser complains and one of these is found, its complaints follow from them and only mislead. */
const PLAIN_CAUSES: [RegExp, string][] = [
  [/^ *\t[ \t]*(?=[^\s#])/gm, "YAML is indented with spaces, not with a tab."],
  [/^```.*/gm, "This line is a Markdown fence, and no part of the config. Remove it."],
  [/^(<{7}|>{7}).*/gm, "This is a marker of a merge conflict. Resolve the conflict."],
  [/(?=[a-z])(?<=^ *)[a-z]+(:(?=\S)| ?[=：])/gim, 'A key is followed by a colon and a space, as in "key: value".'],
];

/** What keeps the text from being read as YAML. */
export function syntaxSlips(text: string, document: Document.Parsed): Slip[] {
  const errors = [...document.errors, ...document.warnings.filter(({ code }) => code === "TAG_RESOLVE_FAILED")];
  if (errors.length === 0) return [];
  const causes = PLAIN_CAUSES.flatMap(([pattern, message]) =>
    [...text.matchAll(pattern)].map((match) => spanning(match, message)),
  );
  if (causes.length > 0) return causes;
  return errors
    .filter((error, index) => error.pos[0] !== errors[index - 1]?.pos[0])
    .map((error) => ({ start: error.pos[0], end: error.pos[1], message: causeOf(error) }));
}

/** What YAML reads, but not as the writer meant it. */
export function meaningSlips(document: Document.Parsed): Slip[] {
  const slips: Slip[] = [];
  const anchors = new Set<string>();
  visit(document, {
    Value(_, { anchor }) {
      if (anchor) anchors.add(anchor);
    },
  });
  visit(document, {
    // The parser's own search for repeated keys takes quadratic time.
    Map(_, map) {
      const seen = new Set<string>();
      for (const { key } of map.items) {
        if (!isScalar(key) || !key.range || typeof key.value === "symbol") continue;
        const name = String(key.value);
        if (seen.has(name))
          slips.push({ start: key.range[0], end: key.range[1], message: `The key ${quoted(name)} is given twice.` });
        seen.add(name);
      }
    },
    Scalar(_, scalar) {
      const message = misreading(scalar);
      if (scalar.range && message) slips.push({ start: scalar.range[0], end: scalar.range[1], message });
    },
    Alias(_, { source, range }) {
      if (range && !anchors.has(source)) slips.push({ start: range[0], end: range[1], message: STAR });
    },
  });
  return slips;
}

const STAR = "In YAML, a value that starts with * is an alias. Put it in quotes.";

/** A deny rule with either of these in it would never match. */
function misreading({ type, source = "" }: Scalar): string | undefined {
  if (source.includes("\ufffd")) return "A character here cannot be read. Save the file as UTF-8.";
  const isCurly = type === "PLAIN" && /^[“”„‘’‚].*[“”‘’]$/.test(source);
  return isCurly ? `These are curly quotes, which YAML reads as text. Use " or '.` : undefined;
}

function causeOf({ code, message }: YAMLError): string {
  if (code === "MULTIPLE_DOCS") return "A config is one YAML document. Remove this --- line.";
  if (code === "RESOURCE_EXHAUSTION") return "The lists and mappings here are nested too deeply.";
  if (code === "BAD_ALIAS") return STAR;
  if (code === "TAG_RESOLVE_FAILED") return "In YAML, a value that starts with ! is a tag. Put it in quotes.";
  if (code === "BAD_DQ_ESCAPE") return `${message}. Use single quotes around text with backslashes.`;
  if (code === "BLOCK_AS_IMPLICIT_KEY")
    return 'This is not valid YAML. Check the indentation, and put a value that holds ": " in quotes.';
  return `This is not valid YAML: ${message}.`;
}

function spanning(match: RegExpExecArray, message: string): Slip {
  return { start: match.index, end: match.index + match[0].length, message };
}
