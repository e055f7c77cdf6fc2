import type { Assignment, Command } from "unbash";
import { type Arg, literal, type Outcome, positional, type Scope, unknown, type World } from "./model.ts";
import { redirect } from "./redirections.ts";
import { assign } from "./variables.ts";
import { findDenials } from "./verdicts.ts";
import { expandWhole, expandWord } from "./words.ts";

export function runSimpleCommand(node: Command, scope: Scope): Outcome {
  const { world, shell } = scope;
  const words = [...(node.name ? [node.name] : []), ...node.args].flatMap((word) => {
    if (word.type === "Word") return expandWord(word, scope);
    const value = valueOf(word, scope);
    return { ...value, text: `${word.name}=${value.text}`, source: value.known ? undefined : word.text };
  });
  const { input, drain, mayFail } = redirect(node.redirects, scope);
  const assignments = node.prefix.filter((prefix) => prefix.type === "Assignment");
  let inner = world;
  for (const assignment of assignments) {
    inner = assign(assignment.name, valueOf(assignment, { ...scope, world: inner }), inner, shell);
  }
  const skipped = mayFail ? [{ ...world, succeeded: false }] : [];
  if (words.length === 0) return { worlds: [inner, ...skipped], output: drain({ text: "" }) };
  const { worlds, output } = callFunction(words, { world: inner, input, shell }) ?? shell.command(words, inner, input);
  const ends = worlds.map((after) => restored(after, world, assignments));
  return { worlds: ends.every((end) => end === world) ? ends : [...ends, ...skipped], output: drain(output) };
}

function valueOf({ value, name, append, index, text }: Assignment, scope: Scope): Arg {
  if (index) expandWhole(index, scope);
  if (value.type === "ArrayValue") {
    const elements = value.elements.flatMap((element) => expandWord(element, scope));
    return unknown(text, elements.map((element) => element.text).join(" "));
  }
  const expanded = expandWhole(value, scope);
  const before = append ? (scope.world.variables.get(name) ?? literal("")) : undefined;
  return before || index ? unknown(text, (before?.text ?? "") + expanded.text) : expanded;
}

function callFunction([name, ...args]: Arg[], { world, input, shell }: Scope): Outcome | undefined {
  const body = name && (name.known || shell.isSkimming) ? world.functions.get(name.text) : undefined;
  if (!name || !body) return undefined;
  const firstJump = shell.jumps.length;
  const inner = { ...world, parameters: [world.parameters?.[0] ?? unknown("$0"), ...positional(args)] };
  if (shell.skimmedFunctions.has(body) && !shell.isSkimming) {
    findDenials(shell, () => shell.skim(() => shell.node(body, inner, input)), { where: `in ${name.text}` });
    return undefined;
  }
  const { worlds, output } = shell.node(body, inner, input);
  const ends = [...worlds, ...shell.jumps.slice(firstJump)];
  return { worlds: ends.map((end) => ({ ...end, parameters: world.parameters })), output };
}

/** An assignment in front of a command ends with it. */
function restored(after: World, before: World, assignments: Assignment[]): World {
  if (assignments.length === 0) return after;
  const variables = new Map(after.variables);
  for (const { name } of assignments) {
    const value = before.variables.get(name);
    if (value) variables.set(name, value);
    else variables.delete(name);
  }
  return { ...after, variables };
}
