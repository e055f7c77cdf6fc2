import { parse, type SyntaxNode } from "unbash";
import { type Concern, doubt } from "../concerns.ts";
import { remembering } from "../disk.ts";
import { locate } from "../places.ts";
import type { Policy } from "../policy.ts";
import { runCommand } from "../programs/dispatch.ts";
import { runNode } from "./flow.ts";
import { type Arg, literal, type Outcome, type Shell, type Stream, type World } from "./model.ts";
import { findDenials } from "./verdicts.ts";

const LONGEST_LINE = 1_000_000;
const MOST_WORK = 100_000;
const DEEPEST = 300;

class TooComplex extends Error {}

interface Inspection {
  concerns: Concern[];
  /** It raises no concern, and is sure to change no file. */
  onlyReads: boolean;
}

export function inspectLine(
  line: string,
  cwd: string,
  policy: Policy,
  options: { filesMayInstall: boolean },
): Inspection {
  const shell = new Inspector(line, { ...policy, disk: remembering(policy.disk) }, options.filesMayInstall);
  const world: World = {
    cwd: locate(cwd, policy.root, policy),
    variables: new Map(),
    functions: new Map(),
    parameters: undefined,
  };
  try {
    const concerns = shell.capture(() => shell.script(line, world, {}));
    return { concerns, onlyReads: concerns.length === 0 && !shell.mayWrite };
  } catch (error) {
    if (!(error instanceof TooComplex || error instanceof RangeError)) throw error;
    // A question would not do: auto-accept would run whatever hides in the part that was not read.
    const reason = "the command is too long or too deeply nested to check; split it up";
    return { concerns: [{ effect: "deny", reason }], onlyReads: false };
  }
}

class Inspector implements Shell {
  readonly written = new Map<string, Stream>();
  readonly jumps: World[] = [];
  readonly opened = new Set<string>();
  readonly callers: Arg[][] = [];
  readonly skimmedFunctions = new Set<SyntaxNode>();
  isSkimming = false;
  mayWrite = false;
  readonly initialized = new Set<string | undefined>();
  private concerns: Concern[] = [];
  private faults = 0;
  private work = 0;
  private mostWork = MOST_WORK;
  private depth = 0;

  constructor(
    readonly line: string,
    readonly policy: Policy,
    readonly filesMayInstall: boolean,
  ) {}

  report(...concerns: Concern[]): void {
    this.concerns.push(...concerns);
  }

  unparsed(why: string): void {
    this.faults++;
    this.report(doubt(`it cannot be parsed: ${why}`, this.line));
  }

  capture(inspect: () => void): Concern[] {
    const outer = this.concerns;
    const inner: Concern[] = [];
    this.concerns = inner;
    try {
      inspect();
    } catch (error) {
      // A script that is too long is cut short, and what was found until then still counts.
      outer.push(...inner.filter(({ effect }) => effect === "deny"));
      throw error;
    } finally {
      this.concerns = outer;
    }
    return inner;
  }

  skim(inspect: () => void): void {
    const { mostWork, isSkimming, depth } = this;
    const [callers, jumps] = [this.callers.length, this.jumps.length];
    this.mostWork = (this.work + mostWork) / 2;
    this.isSkimming = true;
    try {
      inspect();
    } catch (error) {
      if (!(error instanceof TooComplex)) throw error;
      this.work = Math.min(this.work, this.mostWork);
    }
    [this.mostWork, this.isSkimming, this.depth, this.callers.length] = [mostWork, isSkimming, depth, callers];
    this.jumps.length = jumps;
  }

  script(text: string, world: World, input: Stream): Outcome {
    if (text.length > LONGEST_LINE) throw new TooComplex();
    const faults = this.faults;
    const outcome = this.counted(text.length / 100, () => this.node(parse(text), world, input));
    if (this.faults > faults) {
      // Another shell may make sense of it, so each stretch that could be a command is tried by itself.
      const pieces = text.split(/[;&|\n(){}`]/).map((piece) => piece.match(/[^\s"']+/g) ?? []);
      for (const words of pieces) findDenials(this, () => this.command(commandIn(words), world, {}));
    }
    this.faults = faults;
    return outcome;
  }

  node(node: SyntaxNode, world: World, input: Stream): Outcome {
    return this.counted(1, () => runNode(node, { world, input, shell: this }));
  }

  command(words: Arg[], world: World, input: Stream): Outcome {
    const size = words.reduce((sum, { text }) => sum + 0.1 + text.length / 1000, 1);
    this.callers.push(words);
    const outcome = this.counted(size, () => runCommand(words, { world, input, shell: this }));
    this.callers.pop();
    return outcome;
  }

  spend(work: number): void {
    this.work += work;
    if (this.work > this.mostWork) throw new TooComplex();
  }

  private counted(work: number, inspect: () => Outcome): Outcome {
    this.spend(work);
    if (++this.depth > DEEPEST) throw new TooComplex();
    const outcome = inspect();
    this.depth--;
    return outcome;
  }
}

function commandIn(words: string[]): Arg[] {
  const start = words.findIndex((word) => !/^(if|then|elif|else|while|until|do|not|and|or|!|\w+=.*)$/.test(word));
  return start < 0 ? [] : words.slice(start).map(literal);
}
