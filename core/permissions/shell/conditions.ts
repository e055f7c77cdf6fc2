// A script of the repository often serves several purposes. Where its arguments settle which, only that branch is read.
import type { Case, TestCommand } from "unbash";
import { matchesPattern } from "../patterns.ts";
import { type Arg, literal, type Scope } from "./model.ts";
import { expandWhole } from "./words.ts";

/** How `[ … ]` ends with these words, where that is certain. */
export function testResult(words: Arg[]): boolean | undefined {
  if (!words.every(isSettled)) return undefined;
  const [first, second, third] = words.map(({ text }) => text);
  if (words.length === 2 && /^-[nz]$/.test(first!)) return (second === "") === (first === "-z");
  if (words.length !== 3 || !/^[=!]?=$/.test(second!) || /[*?[(]/.test(third!)) return undefined;
  return (first === third) === (second !== "!=");
}

export function conditionResult({ expression }: TestCommand, scope: Scope): boolean | undefined {
  const operator = "operator" in expression ? literal(expression.operator) : literal("");
  if (expression.type === "TestUnary") return testResult([operator, expandWhole(expression.operand, scope)]);
  if (expression.type !== "TestBinary") return undefined;
  return testResult([expandWhole(expression.left, scope), operator, expandWhole(expression.right, scope)]);
}

/** The one item of a `case` that runs, or none. Undefined where that is not certain. */
export function chosenItems({ word, items }: Case, scope: Scope): Case["items"] | undefined {
  const value = expandWhole(word, scope);
  if (!isSettled(value)) return undefined;
  for (const item of items) {
    const patterns = item.pattern.map((pattern) => expandWhole(pattern, scope));
    if (patterns.some(({ text, known }) => !known || /[[(]/.test(text))) return undefined;
    if (!patterns.some(({ text }) => matchesPattern(text, value.text))) continue;
    return item.terminator?.includes("&") ? undefined : [item];
  }
  return [];
}

/** Arithmetic is not followed, so a number may have changed. */
function isSettled({ text, known }: Arg): boolean {
  return known && !/^\d+$/.test(text);
}
