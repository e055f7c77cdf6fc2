import { ThemeIcon, window, type Terminal } from "vscode";
import type { Launch, Launched } from "../core/protocol/index.ts";

function whenClosed(terminal: Terminal): Promise<void> {
  return new Promise((resolve) => {
    const listener = window.onDidCloseTerminal((closed) => {
      if (closed !== terminal) return;
      listener.dispose();
      resolve();
    });
  });
}

export function launchInTerminal(launch: Launch, preserveFocus: boolean): Launched {
  const { title, file, args, cwd, env } = launch;
  // A transient terminal is not stored, and so neither is the server's password in its environment.
  const options = { name: title, shellPath: file, shellArgs: args, cwd, env, isTransient: true };
  const terminal = window.createTerminal({ ...options, iconPath: new ThemeIcon("target") });
  terminal.show(preserveFocus);
  return { exited: whenClosed(terminal), stop: async () => terminal.dispose() };
}

/** Types a command into the user's own shell, and leaves it to them to press Enter. */
export function suggestCommand(name: string, command: string): void {
  const terminal = window.createTerminal(name);
  terminal.show();
  terminal.sendText(command, false);
}
