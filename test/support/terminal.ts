import { onTestFinished } from "vitest";
import { openTerminal, type TerminalOptions } from "./open-terminal.ts";

export { KEYS } from "./open-terminal.ts";

/** Runs the built `archer` in a sandbox's repository, on a terminal that is closed when the current test ends. */
export function createTerminal(
  box: { repo: string; env: TerminalOptions["env"] },
  args: string[],
  options: Partial<TerminalOptions> = {},
) {
  const terminal = openTerminal(args, { cwd: box.repo, ...options, env: { ...box.env, ...options.env } });
  onTestFinished(() => terminal.close());
  return terminal;
}
