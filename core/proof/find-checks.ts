import type { Env } from "../system/home.ts";
import { makeChecks } from "./stacks/make.ts";
import { nodeChecks } from "./stacks/node.ts";
import { openProject } from "./stacks/project.ts";
import { pythonChecks } from "./stacks/python.ts";
import { toolchainChecks } from "./stacks/toolchains.ts";

/** The repository's own checks that can run on this machine, end by themselves and rewrite nothing. */
export async function findChecks(root: string, env: Env): Promise<string[]> {
  const project = await openProject(root, env);
  const found = await Promise.all([nodeChecks, pythonChecks, toolchainChecks].map((find) => find(project)));
  // A Makefile beside a known stack mostly wraps the same commands.
  return found.flat().length > 0 ? found.flat() : makeChecks(project);
}
