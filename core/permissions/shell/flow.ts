import { type AndOr, type For, forEachChild, type If, type Pipeline, type Select, type SyntaxNode } from "unbash";
import { doubt } from "../concerns.ts";
import { chosenItems, conditionResult } from "./conditions.ts";
import { type Outcome, type Scope, type Stream, unknown, type World } from "./model.ts";
import { redirect } from "./redirections.ts";
import { runSimpleCommand } from "./simple-command.ts";
import { assign, checkInherited, checkSubscript } from "./variables.ts";
import { findDenials } from "./verdicts.ts";
import { expandWhole, expandWord } from "./words.ts";
import { blur, concatenated, distinct, keyOf, mixed, unsettled } from "./worlds.ts";

/** Follows one piece of syntax from one state, through every branch that it may take. */
export function runNode(node: SyntaxNode, scope: Scope): Outcome {
  const { world, input, shell } = scope;
  const detached = (inner: SyntaxNode): Outcome => ({
    worlds: [world],
    output: shell.node(inner, world, input).output,
  });
  switch (node.type) {
    case "Script":
      for (const { message } of node.errors ?? []) shell.unparsed(message);
      return inSequence(node.commands, [world], scope);
    case "CompoundList":
      return inSequence(node.commands, [world], scope);
    case "Statement":
      return node.background ? detached(node.command) : shell.node(node.command, world, input);
    case "Command":
      return runSimpleCommand(node, scope);
    case "Redirected": {
      const plumbing = redirect(node.redirects, scope);
      const { worlds, output } = shell.node(node.command, world, plumbing.input);
      return { worlds: [world, ...worlds].map(unsettled), output: plumbing.drain(output) };
    }
    case "Pipeline":
      return runPipeline(node, scope);
    case "AndOr":
      return runAndOr(node, scope);
    case "BraceGroup":
      return shell.node(node.body, world, input);
    case "Subshell":
    case "Coproc":
      return detached(node.body);
    case "CommandExpansion":
    case "ProcessSubstitution":
    case "ArithmeticCommandExpansion":
      if (node.script) return detached(node.script);
      shell.unparsed("a substitution is nested too deeply");
      return { worlds: [world], output: {} };
    case "Function":
      // A file declares many that it does not call.
      if (shell.isSkimming) shell.skimmedFunctions.add(node.body);
      else findDenials(shell, () => shell.node(node.body, { ...world, parameters: undefined }, {}));
      return {
        worlds: [{ ...world, functions: new Map(world.functions).set(node.name.value, node.body) }],
        output: {},
      };
    case "For":
    case "Select":
      return runFor(node, scope);
    case "While":
      return repeatedly([world], scope, (start) => {
        const tested = shell.node(node.clause, start, input);
        const { worlds, output } = inSequence([node.body], tested.worlds, scope);
        return { worlds: [...tested.worlds, ...worlds], output: mixed([tested.output, output]) };
      });
    case "ArithmeticFor":
      return repeatedly([world], scope, (start) => eachOptional(node, { ...scope, world: start }));
    case "If":
      if (shell.isSkimming) return runIf([node, ...node.elif], node.else, scope);
      break;
    case "Case": {
      const items = shell.isSkimming ? chosenItems(node, scope) : undefined;
      if (items)
        return inSequence(
          items.map(({ body }) => body),
          [world],
          scope,
        );
      break;
    }
    case "TestCommand": {
      const succeeded = shell.isSkimming ? conditionResult(node, scope) : undefined;
      if (succeeded !== undefined) return { worlds: [{ ...world, succeeded }], output: {} };
      break;
    }
    case "Word":
      checkSubscript(expandWhole(node, scope), world, shell);
      return { worlds: [world], output: {} };
    case "ArithmeticWord":
      checkOperand(node.value, scope);
  }
  return eachOptional(node, scope);
}

function inSequence(nodes: readonly SyntaxNode[], start: World[], { input, shell }: Scope): Outcome {
  let worlds = start;
  const outputs: Stream[] = [];
  for (const node of nodes) {
    const outcomes = distinct(shell, worlds.map(unsettled)).map((world) => shell.node(node, world, input));
    worlds = distinct(
      shell,
      outcomes.flatMap((outcome) => outcome.worlds),
    );
    outputs.push(mixed(outcomes.map(({ output }) => output)));
  }
  return { worlds, output: concatenated(outputs) };
}

/** For `if`, `case` and all that has no rule of its own: each part may run or not. */
function eachOptional(node: SyntaxNode, scope: Scope): Outcome {
  let worlds = [scope.world];
  const outputs: Stream[] = [{}];
  forEachChild(node, (child) => {
    const outcome = inSequence([child], worlds, scope);
    worlds = distinct(scope.shell, [...worlds, ...outcome.worlds.map(unsettled)]);
    outputs.push(outcome.output);
  });
  return { worlds, output: mixed(outputs) };
}

function runIf(branches: Pick<If, "clause" | "then">[], otherwise: If["else"], scope: Scope): Outcome {
  let passing = [scope.world];
  const outcomes: Outcome[] = [];
  for (const branch of branches) {
    const { worlds } = inSequence([branch.clause], passing, scope);
    const entering = worlds.filter(({ succeeded }) => succeeded !== false);
    outcomes.push(inSequence([branch.then], entering, scope));
    passing = worlds.filter(({ succeeded }) => succeeded !== true);
  }
  outcomes.push(inSequence(otherwise ? [otherwise] : [], passing, scope));
  const ends = outcomes.flatMap(({ worlds }) => worlds.map(unsettled));
  return { worlds: distinct(scope.shell, ends), output: mixed(outcomes.map(({ output }) => output)) };
}

function runPipeline({ commands, prefixes }: Pipeline, { world, input, shell }: Scope): Outcome {
  let last: Outcome = { worlds: [world], output: input };
  for (const command of commands) last = shell.node(command, world, last.output);
  // zsh runs the last command of a pipe in the shell itself, bash does not.
  const worlds = commands.length > 1 ? [world, ...last.worlds] : last.worlds;
  const keepsStatus = commands.length === 1 && prefixes.every(({ type }) => type === "Time");
  return { worlds: keepsStatus ? worlds : worlds.map(unsettled), output: last.output };
}

function runAndOr({ commands, operators }: AndOr, scope: Scope): Outcome {
  let worlds = [scope.world];
  const outputs: Stream[] = [];
  for (const [index, command] of commands.entries()) {
    const needs = index === 0 ? undefined : operators[index - 1] === "&&";
    const entering = worlds.filter(({ succeeded }) => succeeded === undefined || succeeded === needs);
    const passing = needs === undefined ? [] : worlds.filter(({ succeeded }) => succeeded !== needs);
    const outcome = inSequence([command], entering.length > 0 || scope.shell.isSkimming ? entering : worlds, scope);
    outputs.push(outcome.output);
    const ends = entering.length > 0 ? outcome.worlds : [];
    worlds = distinct(scope.shell, [...ends, ...passing.map((world) => ({ ...world, succeeded: !needs }))]);
  }
  return { worlds, output: mixed(outputs) };
}

function runFor(node: For | Select, scope: Scope): Outcome {
  const { world, shell } = scope;
  const values = node.wordlist?.flatMap((word) => expandWord(word, scope)) ?? world.parameters?.slice(1);
  const round = (start: World, value = unknown(`$${node.name.value}`)): Outcome =>
    shell.node(node.body, assign(node.name.value, value, start, shell), scope.input);
  let worlds = [world];
  const outputs: Stream[] = [{}];
  const exits: World[] = [];
  for (const value of values?.length ? values : [undefined]) {
    const firstJump = shell.jumps.length;
    const outcomes =
      value?.known && node.type === "For"
        ? worlds.map((start) => round(start, value))
        : [repeatedly(worlds, scope, (start) => round(start, value))];
    const jumps = shell.jumps.slice(firstJump);
    exits.push(...jumps);
    worlds = distinct(shell, [...outcomes.flatMap((outcome) => outcome.worlds), ...jumps].map(unsettled));
    outputs.push(...outcomes.map(({ output }) => output));
  }
  return { worlds: distinct(shell, [...worlds, ...exits]), output: mixed(outputs) };
}

/** Any number of rounds: it goes on until a round leads to no new state, blurring what keeps changing. */
function repeatedly(start: World[], { shell }: Scope, round: (world: World) => Outcome): Outcome {
  const seen = new Map<string, World>();
  const outputs: Stream[] = [{}];
  let fresh = start.map(unsettled);
  for (let count = 1; fresh.length > 0; count++) {
    for (const world of fresh) seen.set(keyOf(world), world);
    const firstJump = shell.jumps.length;
    const outcomes = fresh.map(round);
    outputs.push(...outcomes.map(({ output }) => output));
    const ends = distinct(
      shell,
      [...outcomes.flatMap(({ worlds }) => worlds), ...shell.jumps.slice(firstJump)].map(unsettled),
    );
    fresh = ends.filter((world) => !seen.has(keyOf(world)));
    if (count > 2 && fresh.length > 0) {
      fresh = [blur([...seen.values(), ...fresh])].filter((world) => !seen.has(keyOf(world)));
    }
  }
  return { worlds: distinct(shell, [...seen.values()]), output: mixed(outputs) };
}

/** Arithmetic can assign, so the text that a variable was known to hold may be gone. */
function checkOperand(name: string, { world, shell }: Scope): void {
  const value = world.variables.get(name);
  // bash's complaint about a value that is no number shows it.
  if (!value) checkInherited(name, shell);
  if (value?.known && !/^-?\d*$/.test(value.text)) shell.report(doubt(`${name} is no number`, `((${name}))`));
}
