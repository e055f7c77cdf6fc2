import type { EnvChanges } from "./messages.ts";

export function changeEnv(env: Record<string, string | undefined>, changes: EnvChanges): void {
  for (const [name, value] of Object.entries(changes)) env[name] = value ?? undefined;
}

/** Where Windows has no bash, OpenCode takes PowerShell, in which a line that Archer allowed means something else. */
export function requireBash(shell: string): void {
  if (/(^|[/\\])(ba)?sh(\.exe)?$/i.test(shell)) return;
  throw new Error(
    `Archer runs commands in bash, not ${shell}. Install Git for Windows, or set OPENCODE_GIT_BASH_PATH.`,
  );
}
