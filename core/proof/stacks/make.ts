import type { Project } from "./project.ts";
import { hasSideEffects, reachedFrom } from "./side-effects.ts";

const RULE = /^([\w.-][\w. -]*):(?!:?=)(.*)((?:\n\t.*)*)/gm;

export async function makeChecks(project: Project): Promise<string[]> {
  const file = ["GNUmakefile", "makefile", "Makefile"].find((name) => project.has(name));
  if (!file || !project.hasTool("make")) return [];
  const rules = new Map<string, string>();
  for (const [, targets = "", needs, recipe] of (await project.read(file)).matchAll(RULE)) {
    for (const target of targets.trim().split(/ +/)) rules.set(target, `make ${needs}${recipe}`);
  }
  const callsOf = (target: string): string[] =>
    (rules.get(target)!.match(/\bmake\b.*/gi) ?? [])
      .flatMap((call) => call.split(/[\s;]+/))
      .filter((word) => rules.has(word));
  const isFit = (target: string): boolean =>
    rules.has(target) && !reachedFrom(target, callsOf).some((part) => hasSideEffects(rules.get(part)!));
  return [["typecheck"], ["lint"], ["test", "check"]]
    .flatMap((targets) => targets.find(isFit) ?? [])
    .map((target) => `make ${target}`);
}
