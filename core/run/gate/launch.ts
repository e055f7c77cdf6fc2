import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import type { Launch, Launched } from "../../protocol/index.ts";
import type { Env } from "../../system/home.ts";
import { spawnTree } from "../../system/processes.ts";

/** A process that has escaped the tree could hold the pipes for ever. */
const LAST_LINES_MS = 500;

/** For a host without terminals of its own, which shows the lines where they disturb nothing. */
export function launchPiped(
  env: Env,
  { file, args, cwd, env: extra }: Launch,
  onLine?: (line: string) => void,
): Launched {
  const { subprocess, end } = spawnTree(file, args, {
    cwd,
    env: { ...env, ...extra },
    stdin: "ignore",
    buffer: false,
    windowsVerbatimArguments: true,
  });
  for (const input of [subprocess.stdout, subprocess.stderr])
    createInterface({ input }).on("line", (line) => onLine?.(line));
  const exited = subprocess.then(() => {});
  // Its last lines come before the host takes the terminal back.
  return {
    exited,
    stop: () => end().then(() => Promise.race([exited, sleep(LAST_LINES_MS, undefined, { ref: false })])),
  };
}
