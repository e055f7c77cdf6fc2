import { accessSync, constants } from "node:fs";
import { join } from "node:path";
import { spawnTree } from "../system/processes.ts";
import type { Git } from "./git.ts";
import type { Checkout } from "./repository.ts";

const CLEAN_UP_MS = 5000;

export function findPreCommitHook({ hooksDir }: Checkout): string | undefined {
  const hook = join(hooksDir, "pre-commit");
  try {
    accessSync(hook, constants.X_OK);
    return hook;
  } catch {
    return undefined;
  }
}

/** Runs a hook as `git commit` would, on the given index. Resolves to whether it passed. */
export async function runHook(
  git: Git,
  { hook, index, logFd, signal }: { hook: string; index: string; logFd: number; signal: AbortSignal },
): Promise<boolean> {
  signal.throwIfAborted();
  // An alias runs in git's own shell, on Windows too, and needs no `git hook`, which older versions lack.
  const tree = spawnTree("git", ["-c", 'alias.archer-hook=!"$ARCHER_HOOK"', "archer-hook"], {
    cwd: git.directory,
    env: { ...git.env, ARCHER_HOOK: hook, GIT_INDEX_FILE: index, GIT_EDITOR: ":" },
    stdio: ["ignore", logFd as 1, logFd as 1],
    // Hook managers set the user's unstaged edits aside, and put them back on Ctrl+C but not on SIGTERM.
    killSignal: "SIGINT",
  });
  const interrupt = (): void => void tree.end(CLEAN_UP_MS);
  signal.addEventListener("abort", interrupt);
  try {
    return (await tree.subprocess).exitCode === 0 && !signal.aborted;
  } finally {
    signal.removeEventListener("abort", interrupt);
    await tree.end(signal.aborted ? CLEAN_UP_MS : 0);
  }
}
