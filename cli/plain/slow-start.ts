import type { Archer } from "../../core/index.ts";
import { formatDuration } from "../../core/protocol/index.ts";

const SLOW_VERSION_MS = 1500;
const SLOW_START_MS = 15_000;

/** OpenCode can take long at its first start, when it fetches its catalog and the user's plugins. */
export async function sayingIfSlow<T>(archer: Archer, starting: Promise<T>): Promise<T> {
  const since = Date.now();
  const say = (text: string): boolean => process.stderr.write(`${text} (${formatDuration(Date.now() - since)})\n`);
  // So short a wait matters to a person, and not to a log.
  const version = process.stderr.isTTY
    ? setTimeout(say, SLOW_VERSION_MS, "Waiting for OpenCode to say its version")
    : undefined;
  const start = setInterval(say, SLOW_START_MS, "Still checking the repository and starting OpenCode");
  const endVersion = (): void => clearTimeout(version);
  archer.installation().then(endVersion, endVersion);
  return starting.finally(() => {
    endVersion();
    clearInterval(start);
  });
}
