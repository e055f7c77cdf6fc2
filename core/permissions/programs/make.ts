import { resolve } from "node:path";
import { ROUTINE_TARGET } from "../rules/toolchains.ts";
import { expandGlob } from "../shell/globs.ts";
import { type Call, likelyText, literal } from "../shell/model.ts";
import { readOptions, textsOf } from "../shell/options.ts";
import { contentOf } from "../shell/paths.ts";
import { inheritedValue } from "../shell/variables.ts";
import { findDenials, once } from "../shell/verdicts.ts";
import { asMakefile, Makefile, type Rule } from "./makefile.ts";
import { childWorld } from "./shells.ts";
import { runTool } from "./toolchains.ts";

const FILE = "-f --file --makefile --justfile";
const FOLDER = "-C --directory";
const DRY_RUN = "-n --dry-run --just-print --recon";
const MAKEFILES = ["GNUmakefile", "makefile", "Makefile"];
const JUSTFILES = ["justfile", "Justfile", ".justfile"];

/** A target is allowed by its name, and denied by what it runs. */
export function runMake(call: Call): void {
  runTool(call);
  const { shell } = call;
  const key = `${call.world.cwd}#make ${textsOf(call.args).join(" ")}`;
  once(shell, key, () => shell.skim(() => checkGoals(call)));
}

function checkGoals(outer: Call): void {
  const { program, world, shell } = outer;
  const { disk, root } = shell.policy;
  const isJust = program === "just";
  const { operands, has, valuesOf } = readOptions(outer.args, `${FILE} ${FOLDER} -I -o -W`);
  if (has(isJust ? "-l -s --list --show --summary --dump --help --version" : "-h -v --help --version")) return;
  const cwd = resolve(world.cwd ?? root, ...textsOf(valuesOf(FOLDER)));
  const call = { ...outer, world: { ...world, cwd } };
  const textOf = (file: string): string[] => [likelyText(contentOf(literal(file), call)) ?? []].flat();

  const words = textsOf(operands).filter((word) => !/^\d+$/.test(word));
  const settings = words
    .filter((word) => word.includes("="))
    .map((word) => word.split(/=(.*)/s, 2) as [string, string]);
  const makefile = new Makefile({
    shell,
    fixed: new Map([["MAKE", has(DRY_RUN) ? "make -n" : "make"], ["CURDIR", cwd], ...settings]),
    inherited: (name) => world.variables.get(name)?.text ?? inheritedValue(name, shell),
    open: (pattern) => (expandGlob(pattern, cwd, disk) ?? []).flatMap(textOf),
  });
  const named = textsOf(valuesOf(FILE)).flatMap(textOf);
  for (const text of has(FILE) ? named : (isJust ? JUSTFILES : MAKEFILES).flatMap(textOf).slice(0, 1)) {
    makefile.read(isJust ? asMakefile(text) : text);
  }

  const goals = words.filter((word) => !word.includes("="));
  for (const goal of goals.length > 0 ? goals : [makefile.defaultGoal]) {
    checkGoal(call, makefile, goal, {
      isRoutine: goals.length === 0 || ROUTINE_TARGET.test(goal),
      isDry: has(DRY_RUN),
    });
  }
}

function checkGoal(
  { world, shell }: Call,
  makefile: Makefile,
  goal: string,
  { isRoutine, isDry }: { isRoutine: boolean; isDry: boolean },
): void {
  const phony = makefile.rules.get(".PHONY")?.needs ?? [];
  const targets = new Set([goal]);
  for (const target of targets) {
    const { needs, recipe, stem } = ruleFor(makefile, target);
    const path = resolve(world.cwd!, target);
    const isMade = target !== goal && !phony.includes(target) && shell.policy.disk.kindOf(path) !== undefined;
    if (isMade && needs.length === 0) continue;
    for (const need of needs) targets.add(need);
    shell.spend(1 + target.length / 100);
    const lines = recipe
      .filter((line) => !isDry || /^[\s@-]*\+|\$[({]MAKE[)}]/.test(line))
      .flatMap((line) => makefile.expand(line, { "@": target, "*": stem, "<": needs[0] ?? "" }).split("\n"))
      .map((line) => line.replace(/^[\s@+-]*/, ""));
    for (const line of makefile.rules.has(".ONESHELL") ? [lines.join("\n")] : lines) {
      findDenials(shell, () => shell.script(line, childWorld(world), {}), {
        where: `in the target ${target}`,
        // A folder such as node_modules is most often up to date.
        mayInstall: isRoutine || isMade || shell.filesMayInstall,
      });
    }
  }
}

/** A target without a recipe of its own takes that of the first pattern, such as `deploy-%`, that fits it. */
function ruleFor({ rules }: Makefile, target: string): Rule & { stem: string } {
  const own = { needs: [], recipe: [], ...rules.get(target), stem: "" };
  for (const [pattern, { needs, recipe }] of own.recipe.length > 0 ? [] : rules) {
    const [before = "", after] = pattern.split("%");
    if (after === undefined || recipe.length === 0 || !target.startsWith(before) || !target.endsWith(after)) continue;
    const stem = target.slice(before.length, target.length - after.length);
    return { needs: [...own.needs, ...needs.map((need) => need.replace("%", stem))], recipe, stem };
  }
  return own;
}
