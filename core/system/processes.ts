import { execa, type Options, type ResultPromise } from "execa";
import type { Env } from "./home.ts";
import { startTree, type StartedTree } from "./process-tree.ts";

export type ProcessTree<Given extends Options = Options> = StartedTree<ResultPromise<Given & { reject: false }>>;

/** A tree whose first process has execa's options and result. */
export function spawnTree<Given extends Options & { env: Env; killSignal?: NodeJS.Signals }>(
  file: string,
  args: string[],
  options: Given,
): ProcessTree<Given> {
  return startTree(options, ({ env, ...defaults }) => {
    const settings = { ...defaults, ...options, env, reject: false, extendEnv: false, cleanup: false };
    return execa(file, args, settings as Options);
  }) as unknown as ProcessTree<Given>;
}
