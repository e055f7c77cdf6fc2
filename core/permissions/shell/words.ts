import { parse, type Word, type WordPart } from "unbash";
import { escapeGlob, expandGlob } from "./globs.ts";
import { type Arg, likelyText, literal, type Scope, unknown } from "./model.ts";
import { valuesOf } from "./variables.ts";

/** A stretch of a word. Between two arguments stands `GAP`. */
type Piece = Arg & { isPattern?: boolean };
const GAP: Piece = literal(" ");
const MOST_ALTERNATIVES = 256;

/** The arguments that a word becomes: braces, `~`, variables, substitutions, splitting and globs. */
export function expandWord(word: Word, scope: Scope): Arg[] {
  const alternatives = braceAlternatives(word);
  if (alternatives) return alternatives.flatMap((alternative) => expandWord(alternative, scope));
  const fields: Piece[][] = [[]];
  for (const piece of piecesOfWord(word, false, scope)) {
    if (piece === GAP) fields.push([]);
    else fields.at(-1)?.push(piece);
  }
  return fields.filter((field) => field.length > 0).flatMap((field) => matchesOf(field, scope));
}

/** For the places where the shell neither splits nor globs, such as an assignment or a here-document. */
export function expandWhole(word: Pick<Word, "text" | "value" | "parts">, scope: Scope): Arg {
  return joined(piecesOfWord(word, true, scope));
}

function piecesOfWord(word: Pick<Word, "text" | "value" | "parts">, quoted: boolean, scope: Scope): Piece[] {
  const pieces = word.parts?.flatMap((part) => piecesOf(part, quoted, scope)) ?? [literal(word.value)];
  const tilde = /^~[\w.+-]*(?=\/|$)/.exec(word.text)?.[0];
  if (tilde === undefined) return pieces;
  const home = scope.world.variables.get("HOME") ?? literal(scope.shell.policy.home);
  const folder = tilde === "~" ? home : unknown(tilde, home.text);
  return [folder, literal(pieces[0]?.text.slice(tilde.length) ?? ""), ...pieces.slice(1)];
}

function piecesOf(part: WordPart, quoted: boolean, scope: Scope): Piece[] {
  const { world, input, shell } = scope;
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
    case "AnsiCQuoted":
      return [literal(part.value)];
    case "DoubleQuoted":
    case "LocaleString":
      return part.parts.length > 0 ? part.parts.flatMap((inner) => piecesOf(inner, true, scope)) : [literal("")];
    case "Glob":
      if (!/[$`'"]/.test(part.text)) return [{ ...literal(part.text), isPattern: true }];
      break;
    case "SimpleExpansion":
    case "ParameterExpansion": {
      const operation = part.type === "ParameterExpansion" ? part.operation : undefined;
      const operand = operation?.type === "Default" ? expandWhole(operation.operand, scope) : undefined;
      shell.node(part, world, input);
      const values = valuesOf(part, operand, world, shell);
      if (quoted && part.text.includes("*")) return [joined(spaced(values, true))];
      return spaced(values, quoted && !part.text.includes("[@]"));
    }
    case "CommandExpansion": {
      const { output } = shell.node(part, world, input);
      const { text, names, downloaded } = output;
      if (names) return spaced(names(), true).map((name) => (name.tame ? { ...name, source: part.text } : name));
      const value = likelyText(output)?.replace(/(?<!\n)\n+$/, "") ?? part.text;
      return spaced([text === undefined ? { ...unknown(part.text, value), downloaded } : literal(value)], quoted);
    }
    case "ProcessSubstitution": {
      const path = `/dev/fd/${part.pos + 10}`;
      shell.written.set(path, shell.node(part, world, part.operator === "<" ? input : {}).output);
      return [literal(path)];
    }
  }
  shell.node(part, world, input);
  return [{ ...unknown(part.text), tame: part.type === "ArithmeticExpansion" }];
}

function spaced(values: Arg[], quoted: boolean): Piece[] {
  return values.flatMap((value, index) => [...(index > 0 ? [GAP] : []), ...(quoted ? [value] : split(value))]);
}

function split(value: Arg): Piece[] {
  if (!value.known && (value.text === "" || value.text === value.source || value.tame)) return [value];
  return (value.text.match(/[ \t\n]+|[^ \t\n]+/g) ?? []).map((text) =>
    /^[ \t\n]/.test(text) ? GAP : { ...value, text, isPattern: /[*?[]/.test(text) },
  );
}

function joined(pieces: Piece[]): Arg {
  const text = pieces.map((piece) => piece.text).join("");
  if (pieces.every(({ known }) => known)) return literal(text);
  // `$base..HEAD` and `-j$(nproc)` stay tame. Other text could turn a tame name into something else.
  const isTame = pieces.every((piece) => piece.tame || (piece.known && /^(\.{2,3}\w*|\^|~\d*|-j|)$/.test(piece.text)));
  const source = pieces.map((piece) => piece.source ?? piece.text).join("");
  return { ...unknown(source, text), tame: isTame, downloaded: pieces.some(({ downloaded }) => downloaded) };
}

function matchesOf(field: Piece[], { world, shell }: Scope): Arg[] {
  const whole = joined(field);
  if (!field.some(({ isPattern }) => isPattern)) return [whole];
  if (!whole.known) return [{ ...whole, tame: false }];
  const pattern = field.map(({ text, isPattern }) => (isPattern ? text : escapeGlob(text))).join("");
  const paths = world.cwd === undefined ? undefined : expandGlob(pattern, world.cwd, shell.policy.disk);
  if (!paths) return [unknown(whole.text)];
  return (paths.length > 0 ? paths : [whole.text]).map((path) => ({ ...literal(path), glob: whole.text }));
}

/** The words that the first brace of a word gives. Ranges of letters, nested and quoted braces stay unknown. */
function braceAlternatives(word: Word): Word[] | undefined {
  const braces = word.parts?.filter(({ type }) => type === "BraceExpansion") ?? [];
  const choices = braces.map(({ text }) => choicesOf(text));
  const count = choices.reduce((product, { length }) => product * length, 1);
  const [brace] = braces;
  if (!brace || count === 0 || count > MOST_ALTERNATIVES) return undefined;
  const texts = choices[0]?.map((choice) => word.parts?.map((part) => (part === brace ? choice : part.text)).join(""));
  const command = parse(`: ${texts?.join(" ")}`).commands[0]?.command;
  return command?.type === "Command" ? command.args.filter((arg) => arg.type === "Word") : undefined;
}

function choicesOf(brace: string): string[] {
  const [, first, last] = /^\{([1-9]\d{0,2}|0)\.\.([1-9]\d{0,2})\}$/.exec(brace) ?? [];
  if (last) return Array.from({ length: Number(last) - Number(first) + 1 }, (_, step) => String(Number(first) + step));
  return /^\{[^{}'"\\`(#]*\}$/.test(brace) && brace.includes(",") ? brace.slice(1, -1).split(",") : [];
}
