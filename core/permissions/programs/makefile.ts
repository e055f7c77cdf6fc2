import type { Shell } from "../shell/model.ts";

export interface Rule {
  needs: string[];
  recipe: string[];
}

interface Surroundings {
  shell: Shell;
  /** The variables of the command line, which no file can change. */
  fixed: ReadonlyMap<string, string>;
  inherited: (name: string) => string;
  /** The texts of the files that a name or a glob stands for. */
  open: (pattern: string) => string[];
}

/** Stands for the result of a function that is not followed. Not a variable, which the shell would take for empty. */
const UNKNOWN = "$(unknown-to-archer)";
/** An assignment for one target, or by `eval`. */
const LATE_ASSIGNMENT = /(?::|\$[({]eval)[ \t]+(?:export +)?([\w.-]+) *[:?+]?=/g;
const AUTOMATIC = /^[@*<^?+|%][DF]?$/;
const CONDITIONAL = /^\s*(else\b\s*)?(?:(endif)\b|if(n?)(eq|def)\b\s*(.*))?/;
const ASSIGNMENT = /^\s*(?:(?:export|override)\s+)*([\w.-]+)\s*([:?+!]*)=\s*([^]*)/;

/** As much of make's language as it takes to find the commands of a target. */
export class Makefile {
  readonly rules = new Map<string, Rule>();
  private readonly texts = new Set<string>();
  private firstTarget: string | undefined;
  private readonly variables = new Map<string, string>();
  private readonly assignedLate = new Set<string>();

  constructor(private readonly around: Surroundings) {}

  get defaultGoal(): string {
    return this.expand("$(.DEFAULT_GOAL)").trim() || (this.firstTarget ?? "");
  }

  read(text: string): void {
    if (this.texts.has(text)) return;
    this.texts.add(text);
    this.around.shell.spend(text.length / 100);
    for (const [, name] of text.matchAll(LATE_ASSIGNMENT)) this.assignedLate.add(name!);
    const conditions: { holds: boolean | undefined; held: boolean }[] = [];
    let rules: Rule[] = [];
    for (const line of text.replaceAll(/\\\n\s*/g, " ").match(/^define\s[^]*?^endef|^.+/gm) ?? []) {
      const isRecipe = line.startsWith("\t");
      const statement = line.startsWith("define") ? line : line.replace(/(?<!\\)#.*/, "");
      const [, isElse, isEnd, negated, test, operands = ""] = (isRecipe ? [] : CONDITIONAL.exec(statement)) ?? [];
      if (isElse ?? isEnd ?? test) {
        const held = (isElse ?? isEnd) ? (conditions.pop()?.held ?? false) : false;
        const holds = !held && (test ? this.holds(test, operands, negated === "n") : true);
        if (!isEnd) conditions.push({ holds, held: held || holds === true });
      } else if (conditions.some(({ holds }) => holds === false) || statement.trim() === "") continue;
      else if (isRecipe) for (const rule of rules) rule.recipe.push(line);
      else rules = this.declare(statement);
    }
  }

  /** `$(shell …)` becomes a substitution, for the reader of the recipe to follow. */
  expand(text: string, local: Record<string, string> = {}, within: string[] = []): string {
    this.around.shell.spend(0.1 + text.length / 100);
    let result = "";
    let at = 0;
    for (let start = text.indexOf("$"); start >= 0; start = text.indexOf("$", at)) {
      const isBracketed = /[({]/.test(text[start + 1] ?? "");
      const end = isBracketed ? closingBracket(text, start + 1) : start + 1;
      const reference = isBracketed ? text.slice(start + 2, end) : text.charAt(end);
      result += text.slice(at, start) + (reference === "$" ? "$" : this.valueOf(reference, local, within));
      at = end + 1;
    }
    return result + text.slice(at);
  }

  private valueOf(reference: string, local: Record<string, string>, within: string[]): string {
    const name = this.expand(reference, local, within);
    if (/^shell\s/.test(name)) return `$( ${name.slice("shell".length)} )`;
    if (Object.hasOwn(local, name)) return local[name]!;
    const [macro, ...values] = /^call\s/.test(name) ? name.slice("call".length).trim().split(",") : [name];
    if (/[\s:]/.test(macro!) || within.includes(macro!)) return UNKNOWN;
    const value = this.around.fixed.get(macro!) ?? this.variables.get(macro!);
    const parameters = Object.fromEntries(values.map((text, index) => [index + 1, text]));
    if (value !== undefined) return this.expand(value, { ...local, ...parameters }, [...within, macro!]);
    return this.assignedLate.has(macro!) || AUTOMATIC.test(macro!) ? UNKNOWN : this.around.inherited(macro!);
  }

  /** Undefined where it cannot be told, so that both branches count. */
  private holds(test: string, operands: string, isNegated: boolean): boolean | undefined {
    const pair = /^\(([^,]*),([^,]*)\)\s*$|^["'](.*?)["']\s+["'](.*?)["']\s*$/.exec(operands);
    const sides = test === "def" ? [`$(${operands.trim()})`, ""] : [pair?.[1] ?? pair?.[3], pair?.[2] ?? pair?.[4]];
    const [left, right] = sides.map((side) => (side === undefined ? UNKNOWN : this.expand(side).trim()));
    if (`${left}${right}`.includes("$")) return undefined;
    return (test === "def" ? left !== right : left === right) !== isNegated;
  }

  /** Gives the rules that the recipe lines after it belong to. */
  private declare(statement: string): Rule[] {
    const assignment = ASSIGNMENT.exec(statement.replace(/^define\s+([\w.-]+).*\n([^]*)endef$/, "$1=$2"));
    const included = /^\s*[-s]?include\s(.*)/.exec(statement)?.[1];
    if (assignment) this.assign(assignment[1]!, assignment[2]!, assignment[3]!);
    else if (included) for (const text of this.words(included).flatMap(this.around.open)) this.read(text);
    else return this.addRules(statement);
    return [];
  }

  private assign(name: string, operator: string, text: string): void {
    const before = this.variables.get(name);
    if (operator === "?" && (before !== undefined || this.around.inherited(name) !== "")) return;
    if (operator === "+") this.variables.set(name, `${before ?? ""} ${text}`);
    else if (operator.startsWith(":")) this.variables.set(name, this.expand(text).replaceAll("$", "$$$$"));
    else this.variables.set(name, operator === "!" ? `$(shell ${text})` : text);
  }

  private addRules(statement: string): Rule[] {
    const [head = "", ...inline] = statement.split(";");
    const [targets = "", ...rest] = this.expand(head).split(":");
    if (rest.length === 0 || rest.at(-1)!.includes("=")) return [];
    return (targets.match(/\S+/g) ?? []).map((target) => {
      const rule = this.rules.get(target) ?? { needs: [], recipe: [] };
      this.rules.set(target, rule);
      if (!/^\.|%/.test(target)) this.firstTarget ??= target;
      rule.needs.push(...(rest.at(-1)!.match(/[^\s|]+/g) ?? []));
      if (inline.length > 0) rule.recipe.push(inline.join(";"));
      return rule;
    });
  }

  private words(text: string): string[] {
    return this.expand(text).match(/\S+/g) ?? [];
  }
}

function closingBracket(text: string, start: number): number {
  const [opening, closing] = text[start] === "(" ? "()" : "{}";
  for (let at = start, depth = 0; at < text.length; at++) {
    if (text[at] === opening) depth++;
    else if (text[at] === closing && --depth === 0) return at;
  }
  return text.length;
}

/** A justfile's recipes, variables and aliases, in make's notation. */
export function asMakefile(justfile: string): string {
  const aliases = [...justfile.matchAll(/^alias +([\w-]+) *:=(.*)/gm)].map(([, alias, name]) => `\n${alias}:${name}`);
  return (justfile + aliases.join(""))
    .replaceAll("$", "$$$$")
    .replaceAll(/\{\{ *([\w-]+) *\}\}/g, "$($1)")
    .replaceAll(/^[ \t]+/gm, "\t")
    .replaceAll(/^((?:export +)?[\w-]+ *:=) *["'](.*)["']$/gm, "$1$2")
    .replaceAll(/^@?([\w-]+)(?:"[^"\n]*"|'[^'\n]*'|[^:\n"'])*:(?!=)(.*)/gm, (_, name: string, needs: string) => {
      return `${name}: ${needs.replaceAll(/[()]/g, " ")}`;
    });
}
