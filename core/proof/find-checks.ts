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
export async function findChecks(
  root: string,
  env: Env,
  ignoredAmong: (folders: string[]) => Promise<string[]>,
): Promise<string[]> {
  const project = await openProject(root, env);
  const byStack = await Promise.all(STACKS.map(async (find) => find(project)));
  const own = [...byStack.flat(), ...(await lackedBy(byStack.flat(), () => makeChecks(project)))];
  if (own.some((command) => command.startsWith("make ") && runsTests(command))) return own;

  const subprojects = await subprojectsOf(project);
  const ignored = await ignoredAmong(subprojects.map(({ folder }) => folder));
  const below = subprojects
    .filter(({ folder }) => !ignored.includes(folder))
    .map(async ({ folder, subproject }) => {
      const found = await Promise.all(STACKS.map((find, index) => lackedBy(byStack[index]!, () => find(subproject))));
      return found.flat().map((command) => `cd ${folder.includes(" ") ? `"${folder}"` : folder} && ${command}`);
    });
  return [...own, ...(await Promise.all(below)).flat()];
}

/** A Makefile or a folder mostly repeats the root's checks, so beside those it only adds the tests that they lack. */
async function lackedBy(found: string[], findMore: () => ReturnType<Stack>): Promise<string[]> {
  if (found.some(runsTests)) return [];
  const more = await findMore();
  return found.length > 0 ? more.filter(runsTests) : more;
}

function runsTests(command: string): boolean {
  return /test\b(?!:types)|^make check$/.test(command);
}
