import { resolve } from "node:path";
import type { Env } from "../../core/index.ts";
import { runOptionsOf, type RunFlags } from "../run-flags.ts";
import { attendRun, concludeRun } from "./attend.ts";
import { promptOf, separatePrompt } from "./prompt.ts";

export async function runCommand(line: {
  words: string[];
  flags: RunFlags;
  commands: string[];
  env: Env;
}): Promise<number> {
  const { words, flags } = separatePrompt(line);
  const { env } = line;
  const { prd, prdFile } = await promptOf(words, flags.promptFile, line.commands);
  const directory = resolve(flags.dir ?? ".");
  const options = runOptionsOf(flags);
  if (flags.dryRun) return (await import("./dry-run.ts")).dryRun({ directory, prd, options }, env, flags);
  const state = await attendRun({
    env,
    options,
    view: flags,
    begin: (archer, request) =>
      flags.resume === undefined
        ? archer.start({ ...request, directory, prd, prdFile })
        : archer.resume(flags.resume, { ...request, directory, prd }),
  });
  return concludeRun(state, env, flags);
}
