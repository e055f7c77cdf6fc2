import { spawn, type ChildProcess } from "node:child_process";
import { randomBytes } from "node:crypto";
import type { Socket } from "node:net";
import { join, parse } from "node:path";
import { lastKillFile, type Env } from "./home.ts";
import { endTree } from "./process-end.ts";

export interface StartedTree<Child> {
  subprocess: Child;
  /** Asks the processes to end, and kills those that are still there after `graceMs`. */
  end: (graceMs?: number) => Promise<void>;
  /** Ends only those with one of these `NAME=value` in their environment, and their descendants. Not on Windows. */
  endPart: (variables: string[], graceMs?: number) => Promise<void>;
}

const IS_WINDOWS = process.platform === "win32";

/** Waits in a shell, so that Node starts only if Archer dies. The last line that it read is the root's id. */
const WAIT_FOR_ARCHER = 'while read -r line; do root=$line; done; echo "$root" | "$@"';

/** A process and all its descendants, also those that detach. They end with `end()`, and soon after Archer's death. */
export function startTree<Child extends Pick<ChildProcess, "pid" | "once">>(
  { env, killSignal }: { env: Env; killSignal?: NodeJS.Signals },
  start: (settings: { env: Env; detached: boolean; windowsHide: boolean }) => Child,
): StartedTree<Child> {
  const { marker, setRoot, end } = watchTree(env, killSignal);
  // In a group of its own, a terminal's Ctrl+C does not reach it before Archer has wound it down.
  const subprocess = start({ env: { ...env, [marker]: "1" }, detached: !IS_WINDOWS, windowsHide: true });
  setRoot(subprocess.pid);
  subprocess.once("exit", () => setRoot(undefined));
  return { subprocess, end, endPart: (part, graceMs) => endTree({ marker, part }, graceMs) };
}

/** For a tree that someone else spawns, such as a VS Code terminal: `env` goes into its environment. */
export function trackTree(
  env: Env,
  politeSignal?: NodeJS.Signals,
): { env: Record<string, string>; end(graceMs?: number): Promise<void> } {
  const { marker, end } = watchTree(env, politeSignal);
  return { env: { [marker]: "1" }, end };
}

interface WatchedTree {
  marker: string;
  setRoot: (pid: number | undefined) => void;
  end: (graceMs?: number) => Promise<void>;
}

/** Each tree has a variable of its own, so that the processes of a nested Archer belong to the outer tree too. */
function watchTree(env: Env, politeSignal: NodeJS.Signals = "SIGTERM"): WatchedTree {
  const marker = `ARCHER_TREE_${randomBytes(8).toString("hex").toUpperCase()}`;
  const command = [
    process.execPath,
    join(DIST_DIR, "watchdog.js"),
    marker,
    politeSignal,
    lastKillFile(env),
    String(Date.now()),
  ];
  const [file, ...args] = IS_WINDOWS ? command : ["/bin/sh", "-c", WAIT_FOR_ARCHER, "archer-watchdog", ...command];
  const watchdog = spawn(file!, args, {
    cwd: parse(process.execPath).root,
    env: { ELECTRON_RUN_AS_NODE: "1", SYSTEMROOT: process.env.SYSTEMROOT },
    stdio: ["pipe", "ignore", "ignore"],
    detached: true,
    windowsHide: true,
  });
  // Without its watchdog a tree still ends by `end()`.
  watchdog.on("error", () => {}).unref();
  (watchdog.stdin as Socket).on("error", () => {}).unref();

  let root: number | undefined;
  let ending: Promise<void> | undefined;
  return {
    marker,
    setRoot(pid) {
      root = pid;
      watchdog.stdin.write(`${pid ?? 0}\n`);
    },
    end: (graceMs) =>
      (ending ??= endTree({ marker, root, politeSignal }, graceMs).finally(() => watchdog.kill("SIGKILL"))),
  };
}
