import type { SyntaxNode } from "unbash";
import type { Concern } from "../concerns.ts";
import type { Policy } from "../policy.ts";

/** One argument, after the shell's expansions. */
export interface Arg {
  /** Where it is not known, a guess that can only lead to a denial. */
  text: string;
  known: boolean;
  /** As it was typed, where it is not known. */
  source?: string;
  /** The pattern that it is a match of. */
  glob?: string;
  /** Not known, but no more than a commit id or the name of an ordinary file in the repository. */
  tame?: boolean;
  downloaded?: boolean;
}

/** What is known of a command's input or output. */
export interface Stream {
  text?: string;
  /** Where the text is not certain. It can only lead to a denial. */
  guess?: () => string | undefined;
  /** It is a list of names. A tame one stands for all that need no question. */
  names?: () => Arg[];
  downloaded?: boolean;
}

/** One state that the shell may be in. A branch leads to several. */
export interface World {
  cwd: string | undefined;
  variables: ReadonlyMap<string, Arg>;
  functions: ReadonlyMap<string, SyntaxNode>;
  parameters: Arg[] | undefined;
  /** How the last command ended, where that is certain. */
  succeeded?: boolean;
}

export interface Outcome {
  worlds: World[];
  output: Stream;
}

export interface Scope {
  world: World;
  input: Stream;
  shell: Shell;
}

/** A simple command about to run. */
export interface Call extends Scope {
  /** Without folder and Windows ending, in lower case. */
  program: string;
  name: Arg;
  args: Arg[];
}

/** Reports its concerns to the shell. Without a result, it changes no state and its output is unknown. */
export type Handler = (call: Call) => Partial<Outcome> | void;

/** Follows a command line without running it. */
export interface Shell {
  readonly policy: Policy;
  readonly line: string;
  /** Whether the scripts and recipes that the line runs may install packages. */
  readonly filesMayInstall: boolean;
  /** Whether this is inside `skim`, where only denials count and so a guess will do. */
  readonly isSkimming: boolean;
  /** The bodies of the functions that a script file has declared. */
  readonly skimmedFunctions: Set<SyntaxNode>;
  /** The commands that are running the present one, such as `npx` for `npx tsc`, and that one itself. */
  readonly callers: Arg[][];
  /** The files that the line has written so far. */
  readonly written: Map<string, Stream>;
  /** The states at each `break`, `continue` and `return` so far. */
  readonly jumps: World[];
  /** The scripts that are being read, so that one that calls itself is read once. */
  readonly opened: Set<string>;
  /** Whether a command so far may change a file without raising a concern, as a build does. */
  mayWrite: boolean;
  /** Where a script or a recipe has run `git init`, as a test does for its fixture. Undefined for some other folder. */
  readonly initialized: Set<string | undefined>;
  report(...concerns: Concern[]): void;
  unparsed(why: string): void;
  /** Ends the inspection, with a denial, once it has been too much work. A unit is about one piece of syntax. */
  spend(work: number): void;
  /** Gives the concerns that arise in `inspect` to the caller instead. */
  capture(inspect: () => void): Concern[];
  /** For a script file, which may be of any size: `inspect` follows fewer states, and just stops after its share of the work. */
  skim(inspect: () => void): void;
  script(text: string, world: World, input: Stream): Outcome;
  node(node: SyntaxNode, world: World, input: Stream): Outcome;
  command(words: Arg[], world: World, input: Stream): Outcome;
}

/** `C:\Python\python3.12.exe` is `python`, and `vercel@latest` is `vercel`. */
export function programOf(name: string): string {
  const file = name.slice(Math.max(name.lastIndexOf("/"), name.lastIndexOf("\\")) + 1).toLowerCase();
  return file
    .replace(/\.(exe|cmd|bat|ps1)$|(?<=.)@.*/, "")
    .replace(/^(python|pip)[\d.]+$/, "$1")
    .replace(/^py$/, "python");
}

export function literal(text: string): Arg {
  return { text, known: true };
}

export function unknown(source: string, guess = source): Arg {
  return { text: guess, known: false, source };
}

export function tame(source: string): Arg {
  return { ...unknown(source), tame: true };
}

/** An unknown word may be none or several, so the places of those after it are guesses. */
export function positional(words: Arg[]): Arg[] {
  const firstOpen = words.findIndex(({ known }) => !known);
  return words.map((word, index) => (firstOpen >= 0 && index > firstOpen ? unknown(spelled([word]), word.text) : word));
}

export function withVariable(world: World, name: string, value: Arg): World {
  return { ...world, variables: new Map(world.variables).set(name, value) };
}

/** The words as patterns see them and as reasons show them: unquoted, with globs as typed. */
export function spelled(words: Arg[]): string {
  return words
    .filter((word, index) => word.glob === undefined || word.glob !== words[index - 1]?.glob)
    .map((word) => word.glob ?? word.source ?? word.text)
    .join(" ");
}

export function likelyText({ text, guess }: Stream): string | undefined {
  return text ?? guess?.();
}
