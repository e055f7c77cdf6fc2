import type { Env } from "../system/home.ts";
import { makeChecks } from "./stacks/make.ts";
import { nodeChecks } from "./stacks/node.ts";
import { openProject, type Project } from "./stacks/project.ts";
import { pythonChecks } from "./stacks/python.ts";
import { subprojectsOf } from "./stacks/subprojects.ts";
import { TOOLCHAINS } from "./stacks/toolchains.ts";

type Stack = (project: Project) => string[] | Promise<string[]>;

const STACKS: Stack[] = [nodeChecks, pythonChecks, ...TOOLCHAINS];

/** The repository's own checks that can run on this machine, end by themselves and rewrite nothing. */
export async function findChecks(root: string, env: Env): Promise<string[]> {
  const project = await openProject(root, env);
  const byStack = await Promise.all(STACKS.map(async (find) => find(project)));
  const own = await withMake(project, byStack.flat());
  if (own.some((command) => command.startsWith("make ") && runsTests(command))) return own;

  // A stack that is tested from the root is taken to cover its folders.
  const untested = STACKS.filter((_, index) => !byStack[index]!.some(runsTests));
  const below = (await subprojectsOf(project)).map(async ({ folder, subproject }) => {
    const found = await Promise.all(untested.map(async (find) => find(subproject)));
    return found.flat().map((command) => `cd ${folder.includes(" ") ? `"${folder}"` : folder} && ${command}`);
  });
  return [...own, ...(await Promise.all(below)).flat()];
}

/** A Makefile beside a known stack mostly wraps the same commands, so it only adds the tests that those lack. */
async function withMake(project: Project, found: string[]): Promise<string[]> {
  if (found.some(runsTests)) return found;
  const targets = await makeChecks(project);
  return found.length > 0 ? [...found, ...targets.filter(runsTests)] : targets;
}

function runsTests(command: string): boolean {
  return /test\b(?!:types)|^make check$/.test(command);
}
