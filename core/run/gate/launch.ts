import { createInterface } from "node:readline";
import type { Launch, Launched } from "../../protocol/index.ts";
import type { Env } from "../../system/home.ts";
import { spawnTree } from "../../system/processes.ts";

/** For a host without terminals of its own. Standard output stays free for `--json`. */
export function launchOnStderr(env: Env, { file, args, cwd, env: extra }: Launch): Launched {
  const tree = spawnTree(file, args, {
    cwd,
    env: { ...env, ...extra },
    stdio: ["ignore", 2, 2],
    windowsVerbatimArguments: true,
  });
  return { exited: tree.subprocess.then(() => {}), stop: () => tree.end() };
}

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
  return { exited: subprocess.then(() => {}), stop: () => end() };
}
