import { homedir } from "node:os";
import { join, resolve } from "node:path";

export type Env = Readonly<Record<string, string | undefined>>;

export function userHome(env: Env): string {
  return (process.platform === "win32" ? env.USERPROFILE : env.HOME) || homedir();
}

/** The `.archer` folder with the global config and the runs. */
export function archerHome(env: Env): string {
  return join(resolve(env.ARCHER_HOME || userHome(env)), ".archer");
}

/** A watchdog writes this file when it has ended what a killed Archer left running. */
export function lastKillFile(env: Env): string {
  return join(archerHome(env), "runs", ".last-kill");
}
