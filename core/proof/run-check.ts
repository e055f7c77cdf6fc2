import { appendFile, mkdir, open } from "node:fs/promises";
import { dirname } from "node:path";
import { formatDuration, type CheckResult } from "../protocol/index.ts";
import type { Env } from "../system/home.ts";
import { spawnTree } from "../system/processes.ts";

interface CheckRun {
  command: string;
  cwd: string;
  env: Env;
  logFile: string;
  timeoutMs: number;
  signal: AbortSignal;
}

// Python's bytecode would be left in the tree, and hides an edit made within the same second.
const CHECK_ENV = { CI: "true", PYTHONDONTWRITEBYTECODE: "1" };

/** Nothing of the check runs any more once this settles. An abort rejects, since it says nothing about the tree. */
export async function runCheck(check: CheckRun): Promise<Omit<CheckResult, "log">> {
  const { command, cwd, logFile, timeoutMs, signal } = check;
  await mkdir(dirname(logFile), { recursive: true });
  const log = await open(logFile, "w", 0o600);
  // execa takes any descriptor, but its types list only the first few.
  const output = log.fd as 3;
  const startedAt = Date.now();
  const tree = spawnTree(command, [], {
    cwd,
    env: { ...check.env, ...CHECK_ENV },
    shell: true,
    stdio: ["ignore", output, output],
  });
  let timedOut = false;
  const stop = (): void => void tree.end();
  const timer = setTimeout(() => {
    timedOut = true;
    stop();
  }, timeoutMs);
  signal.addEventListener("abort", stop);
  if (signal.aborted) stop();

  const { failed } = await tree.subprocess;
  const durationMs = Date.now() - startedAt;
  clearTimeout(timer);
  signal.removeEventListener("abort", stop);
  await Promise.all([tree.end(), log.close()]);
  signal.throwIfAborted();
  if (timedOut) await appendFile(logFile, `\nArcher ended this check after ${formatDuration(timeoutMs)}.\n`);
  return { command, passed: !failed && !timedOut, timedOut, durationMs };
}
