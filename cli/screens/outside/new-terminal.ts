import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";
import type { Env } from "../../../core/history.ts";
import { ArcherError } from "../../../core/protocol/index.ts";

type Command = [file: string, ...args: string[]];

/** A terminal that has not failed by now has opened. Many run for as long as their window does. */
const OPENING_MS = 1000;

/** Runs the script in the first terminal that opens, and says whether one did. */
export async function openInNewTerminal(script: string, env: Env): Promise<boolean> {
  for (const [file, ...args] of terminalCommands(script, env, process.platform)) {
    const terminal = execa(file, args, { env, stdio: "ignore", detached: true, cleanup: false, reject: false });
    terminal.unref();
    if (await Promise.race([terminal.then(({ failed }) => !failed), sleep(OPENING_MS, true)])) return true;
  }
  return false;
}

/** The commands to try, best first. */
export function terminalCommands(script: string, env: Env, platform: NodeJS.Platform): Command[] {
  const run = ["/bin/sh", script];
  const terminals: Record<string, Command[]> = {
    ghostty: [platform === "darwin" ? ["open", "-na", "Ghostty", "--args", "-e", ...run] : ["ghostty", "-e", ...run]],
    terminal: desktopTerminals(script, platform),
    tmux: [["tmux", "new-window", "-n", "opencode", ...run]],
  };
  const chosen = env.ARCHER_TERMINAL;
  if (chosen && Object.hasOwn(terminals, chosen)) return terminals[chosen]!;
  if (chosen)
    throw new ArcherError("usage", `ARCHER_TERMINAL is "${chosen}".`, { cure: "Set it to ghostty, terminal or tmux." });
  if (platform === "win32") return terminals.terminal!;
  const hasDesktop = platform === "darwin" ? !env.SSH_CONNECTION : Boolean(env.DISPLAY || env.WAYLAND_DISPLAY);
  const order = platform === "darwin" ? ["ghostty", "terminal", "tmux"] : ["ghostty", "tmux", "terminal"];
  return order.filter((name) => (name === "tmux" ? env.TMUX : hasDesktop)).flatMap((name) => terminals[name]!);
}

function desktopTerminals(script: string, platform: NodeJS.Platform): Command[] {
  if (platform === "darwin") return [["open", "-a", "Terminal", script]];
  if (platform === "win32") return [["conhost.exe", "cmd.exe", "/d", "/c", script]];
  const launchers: Command[] = [
    ["xdg-terminal-exec"],
    ["x-terminal-emulator", "-e"],
    ["gnome-terminal", "--"],
    ["konsole", "-e"],
    ["xterm", "-e"],
  ];
  return launchers.map((launcher) => [...launcher, "/bin/sh", script]);
}
