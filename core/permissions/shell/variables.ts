import type { ParameterExpansionPart, SimpleExpansionPart } from "unbash";
import { doubt, secretDoubt } from "../concerns.ts";
import {
  COMMAND_VARIABLE,
  HARMLESS_SETTING,
  SECRET_VARIABLE,
  STEERING_VARIABLE,
  URL_WITH_PASSWORD,
} from "../rules/variables.ts";
import { type Arg, literal, type Shell, spelled, tame, unknown, withVariable, type World } from "./model.ts";
import { findDenials } from "./verdicts.ts";

/** One value, but for `$@`. `operand` is the expanded word after an operator such as `:-`. */
export function valuesOf(
  part: SimpleExpansionPart | ParameterExpansionPart,
  operand: Arg | undefined,
  world: World,
  shell: Shell,
): Arg[] {
  const name = part.type === "SimpleExpansion" ? part.text.slice(1) : part.parameter;
  const values = lookUp(name, world, shell);
  if (part.type === "SimpleExpansion" || !(part.prefix ?? part.index ?? part.operation)) return values;

  const { operation, prefix } = part;
  const operator = operation?.operator ?? "";
  const [first] = values;
  if (shell.isSkimming && !prefix && values.length === 1 && first?.known && (part.index?.text ?? "0") === "0") {
    if (!operation) return values;
    if (/^:[-?]$/.test(operator)) return [first.text === "" ? (operand ?? first) : first];
  }
  if (prefix === "#") return [tame(part.text)];
  if (prefix === "!" || operator === "@" || operator.endsWith("=") || operation?.type === "Unknown") {
    shell.report(doubt(`what ${part.text} does cannot be known`, part.text));
  }
  const value = values.map(({ text }) => text).join(" ");
  const usesOperand = operator.endsWith("+") || (/[-=]$/.test(operator) && value === "");
  const guess = usesOperand ? (operand?.text ?? "") : value;
  return [unknown(part.text, operation && operation.type !== "Default" && guess === "" ? part.text : guess)];
}

function lookUp(name: string, world: World, shell: Shell): Arg[] {
  const source = `$${name}`;
  const { home } = shell.policy;
  if (name === "@" || name === "*") return world.parameters?.slice(1) ?? [unknown(source)];
  if (/^\d+$/.test(name)) return [world.parameters ? (world.parameters[Number(name)] ?? literal("")) : unknown(source)];
  if (/^[?#$!]$/.test(name)) return [tame(source)];
  const value = world.variables.get(name);
  if (value) return [value];
  if (name === "HOME") return [literal(home)];
  if (name === "PWD") return [world.cwd === undefined ? unknown(source) : literal(world.cwd)];
  checkInherited(name, shell);
  return [unknown(source, inheritedValue(name, shell))];
}

export function inheritedValue(name: string, { policy: { env } }: Shell): string {
  return (Object.hasOwn(env, name) ? env[name] : undefined) ?? "";
}

/** For a variable that the line reads and did not set. */
export function checkInherited(name: string, shell: Shell): void {
  const value = inheritedValue(name, shell);
  // A script's own `$key` is no secret.
  const mayBeSet = value !== "" || name === name.toUpperCase();
  if ((mayBeSet && SECRET_VARIABLE.test(name)) || URL_WITH_PASSWORD.test(value)) {
    shell.report(secretDoubt(`$${name} may hold a secret`, `read: $${name}`));
  }
}

export function assign(name: string, value: Arg, world: World, shell: Shell): World {
  shell.spend(value.text.length / 100);
  const setting = `${name}=${spelled([value])}`;
  if (COMMAND_VARIABLE.test(name)) findDenials(shell, () => shell.script(value.text, world, {}));
  if ((COMMAND_VARIABLE.test(name) || STEERING_VARIABLE.test(name)) && !HARMLESS_SETTING.test(setting)) {
    shell.report(doubt(`${name} changes what other commands do`, setting));
  }
  checkSubscript(value, world, shell);
  return withVariable(world, name, { ...value, glob: undefined });
}

/** Where bash takes text for a number or a variable's name, it runs a substitution in `a[$(…)]`, even a quoted one. */
export function checkSubscript({ text, known }: Arg, world: World, shell: Shell): void {
  const subscript = known ? /\w\[((?:\$\(|`)[^]*)\]/.exec(text.slice(0, 2000))?.[1] : undefined;
  if (subscript === undefined) return;
  shell.report(doubt(`${text} may be run as a command`, text));
  findDenials(shell, () => shell.script(`: ${subscript}`, world, {}));
}
