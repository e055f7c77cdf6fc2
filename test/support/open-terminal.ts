import { resolve } from "node:path";
import { spawn } from "@lydell/node-pty";
import xterm from "@xterm/headless";

export const KEYS = {
  enter: "\r",
  escape: "\x1b",
  tab: "\t",
  shiftTab: "\x1b[Z",
  backspace: "\x7f",
  ctrlC: "\x03",
  ctrlU: "\x15",
  up: "\x1b[A",
  down: "\x1b[B",
  right: "\x1b[C",
  left: "\x1b[D",
  shiftUp: "\x1b[1;2A",
  shiftDown: "\x1b[1;2B",
  pageUp: "\x1b[5~",
  pageDown: "\x1b[6~",
};

export interface TerminalOptions {
  cwd: string;
  env: Record<string, string | undefined>;
  columns?: number;
  rows?: number;
  /** What the terminal reports as its background, as `#rrggbb`. With null it does not answer. */
  background?: string | null;
  /** The script that Node runs, in place of the built command. */
  script?: string;
}

const PATIENCE_MS = 90_000;
const REPORT = 7777;

// Like a user's shell, this one outlives the command. It reports in the stream, so its report follows all output.
const SHELL = String.raw`
trap : INT
before=$(stty -g)
sh -c 'printf "\033]${REPORT};pid;%s\007" $$; exec "$@"' sh "$@"
code=$?
[ "$before" = "$(stty -g)" ] || printf '\033]${REPORT};left;line settings\007'
printf '\033]${REPORT};exit;%s\007' $code
while read -r line; do :; done`;

/** The built `archer` in a real pseudo-terminal, with a terminal emulator at the other end. It needs no vitest. */
export function openTerminal(args: string[], options: TerminalOptions) {
  const { cwd, columns: cols = 80, rows = 24, script = resolve("dist/archer.js") } = options;
  let { background = "#1e1e2e" } = options;
  const env = { ...options.env, TERM: "xterm-256color", COLORTERM: "truecolor" };
  const pty = spawn("/bin/sh", ["-c", SHELL, "sh", process.execPath, script, ...args], { cwd, env, cols, rows });
  const emulator = new xterm.Terminal({ cols, rows, allowProposedApi: true });
  const changedModes = watchModes(emulator);
  const watchers = new Set<() => void>();
  const seen = { output: "", bells: 0, pid: 0, exitCode: undefined as number | undefined };
  let isOpen = true;

  const press = (...keys: string[]) => {
    if (isOpen) pty.write(keys.join(""));
  };
  pty.onData((data) => {
    seen.output += data;
    emulator.write(data, () => watchers.forEach((watcher) => watcher()));
  });
  pty.onExit(() => (isOpen = false));
  emulator.onData(press);
  emulator.onBell(() => seen.bells++);
  emulator.parser.registerOscHandler(11, () => {
    if (background) press(`\x1b]11;${background}\x07`);
    return true;
  });
  emulator.parser.registerOscHandler(REPORT, (report) => {
    const [kind, value] = report.split(";");
    if (kind === "pid") seen.pid = Number(value);
    if (kind === "exit") seen.exitCode = Number(value);
    if (kind === "left") changedModes.add(value);
    return true;
  });

  /** The rows on show. Outside the alternate screen, those that have scrolled off too. */
  function lines() {
    const buffer = emulator.buffer.active;
    return Array.from({ length: buffer.length }, (_, row) => buffer.getLine(row)!.translateToString(true).trimEnd());
  }
  const text = () => lines().join("\n");
  const shows = (wanted: string | RegExp) =>
    typeof wanted === "string" ? text().includes(wanted) : wanted.test(text());

  /** Looks after each piece of output, never in the middle of a frame. A failure shows the screen. */
  function until(condition: () => boolean, what = String(condition)) {
    return new Promise<string>((done, fail) => {
      const end = (error?: string) => {
        watchers.delete(look);
        clearTimeout(timer);
        if (error) fail(new Error(`${error} while waiting for ${what}. The screen:\n${text()}`));
        else done(text());
      };
      const look = () => {
        if (!changedModes.has("2026") && condition()) end();
        else if (seen.exitCode !== undefined) end(`The command exited with ${seen.exitCode}`);
      };
      const timer = setTimeout(() => end("Timed out"), PATIENCE_MS);
      watchers.add(look);
      look();
    });
  }

  return {
    emulator,
    /** `output` is every byte so far, and `pid` the command's own. */
    seen,
    shellPid: pty.pid,
    text,
    lines,
    press,
    until,
    waitFor: (wanted: string | RegExp) => until(() => shows(wanted), String(wanted)),
    waitForGone: (unwanted: string | RegExp) => until(() => !shows(unwanted), `${String(unwanted)} to go`),
    /** Clicks the first cell of the first place that shows this text. */
    click(label: string) {
      const row = lines().findIndex((line) => line.includes(label));
      if (row < 0) throw new Error(`Nothing to click: ${label}. The screen:\n${text()}`);
      const line = emulator.buffer.active.getLine(row)!;
      let column = 0;
      while (line.translateToString(true, column + 1).includes(label)) column++;
      press(`\x1b[<0;${column + 1};${row + 1}M`, `\x1b[<0;${column + 1};${row + 1}m`);
    },
    resize(newColumns: number, newRows: number) {
      emulator.resize(newColumns, newRows);
      pty.resize(newColumns, newRows);
    },
    /** Changes the theme, and announces it as a terminal does that was asked to. */
    setBackground(color: string) {
      background = color;
      if (changedModes.has("2031")) press("\x1b[?997;1n");
    },
    async exited() {
      await until(() => seen.exitCode !== undefined, "the exit");
      return seen.exitCode;
    },
    /** What is not as it was before the command: empty for a terminal that was given back intact. */
    leftovers: () => [...changedModes],
    /** Closes the terminal's window, which hangs up on what runs in it. */
    close() {
      if (isOpen) (pty as unknown as { destroy(): void }).destroy();
      isOpen = false;
    },
  };
}

/** The modes that differ from their defaults, by number: 1049 is the alternate screen, 25 the cursor, 1000 the mouse. */
function watchModes(emulator: InstanceType<typeof xterm.Terminal>) {
  const changed = new Set<string>();
  const onByDefault = [7, 25];
  const watch = (prefix: string, final: string, note: (params: number[]) => void) =>
    emulator.parser.registerCsiHandler({ prefix, final }, (params) => {
      note(params.flat());
      return false;
    });
  const mark = (mode: string, isChanged: boolean) => (isChanged ? changed.add(mode) : changed.delete(mode));
  watch("?", "h", (modes) => modes.forEach((mode) => mark(String(mode), !onByDefault.includes(mode))));
  watch("?", "l", (modes) => modes.forEach((mode) => mark(String(mode), onByDefault.includes(mode))));
  watch(">", "u", () => mark("kitty keyboard", true));
  watch("<", "u", () => mark("kitty keyboard", false));
  watch(">", "m", ([, level]) => mark("modifyOtherKeys", Boolean(level)));
  return changed;
}
