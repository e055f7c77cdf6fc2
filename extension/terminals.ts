import { Disposable, ThemeIcon, window, type Terminal, type TerminalOptions } from "vscode";
import { singleQuoted, type Launch, type Launched } from "../core/protocol/index.ts";

/**
 * A terminal closes with its program, and would take the reason for a failure along. This keeps it open, and tells
 * the editor of the end with the marks of its shell integration.
 */
const STAY_AFTER_FAILURE = String.raw`code=$?; printf '\nEnded with exit code %s. Press Enter to close.\n' $code; printf '\033]633;%s\a' A B C "D;$code"; read -r line`;

function programOf({ file, args }: Launch): Pick<TerminalOptions, "shellPath" | "shellArgs"> {
  // The editor quotes a list of arguments by rules that cmd.exe does not know.
  if (process.platform === "win32")
    return { shellPath: file, shellArgs: /\bcmd(\.exe)?$/i.test(file) ? args.join(" ") : args };
  // The editor would fill in its own variables, such as ${file}, and run another command than the one that was judged.
  const words = [file, ...args].map((word) => singleQuoted(word).split("${").join("$''{"));
  return { shellPath: "/bin/sh", shellArgs: ["-c", `${words.join(" ")} || { ${STAY_AFTER_FAILURE}; }`] };
}

/** What turns the editor's environment into `env`. The demo has a home of its own, and none of the user's settings. */
function changesFor(env: NodeJS.ProcessEnv): TerminalOptions["env"] {
  const removed = Object.keys(process.env).filter((name) => !(name in env || name.toUpperCase() in env));
  const set = Object.entries(env).filter(([name, value]) => value !== process.env[name]);
  return Object.fromEntries([...removed.map((name) => [name, null] as const), ...set]);
}

function whenEnded(terminal: Terminal): Promise<void> {
  return new Promise((resolve) => {
    const end = (ended: Terminal): void => {
      if (ended !== terminal) return;
      listeners.dispose();
      resolve();
    };
    const listeners = Disposable.from(
      window.onDidCloseTerminal(end),
      window.onDidEndTerminalShellExecution((event) => end(event.terminal)),
    );
  });
}

export function launchInTerminal(launch: Launch, env: NodeJS.ProcessEnv, preserveFocus: boolean): Launched {
  const terminal = window.createTerminal({
    ...programOf(launch),
    name: launch.title,
    iconPath: new ThemeIcon("target"),
    cwd: launch.cwd,
    env: { ...changesFor(env), ...launch.env },
    // A transient terminal is not stored, and so neither is the server's password in its environment.
    isTransient: true,
  });
  terminal.show(preserveFocus);
  return { exited: whenEnded(terminal), stop: async () => terminal.dispose() };
}

/** Types a command into the user's own shell, and leaves it to them to press Enter. */
export function suggestCommand(name: string, command: string): void {
  const terminal = window.createTerminal(name);
  terminal.show();
  terminal.sendText(command, false);
}
