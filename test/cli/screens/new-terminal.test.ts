import { execSync } from "node:child_process";
import { existsSync, realpathSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { writeLaunchScript } from "../../../cli/screens/outside/launch-script.ts";
import { terminalCommands } from "../../../cli/screens/outside/new-terminal.ts";

test.each([
  ["linux", {}, []],
  ["linux", { TMUX: "1" }, ["tmux new-window"]],
  ["linux", { TMUX: "1", DISPLAY: ":0" }, ["ghostty -e", "tmux new-window", "xdg-terminal-exec /bin/sh"]],
  ["linux", { TMUX: "1", DISPLAY: ":0", ARCHER_TERMINAL: "tmux" }, ["tmux new-window"]],
  ["darwin", { TMUX: "1" }, ["open -na", "open -a", "tmux new-window"]],
  ["darwin", { SSH_CONNECTION: "1" }, []],
  ["darwin", { ARCHER_TERMINAL: "terminal" }, ["open -a"]],
  ["win32", {}, ["conhost.exe cmd.exe"]],
] as const)("on %s with %o the first terminals tried are %o", (platform, env, expected) => {
  const commands = terminalCommands("script", env, platform);
  expect(commands.slice(0, 3).map(([file, first]) => `${file} ${first}`)).toEqual(expected);
});

test("an unknown ARCHER_TERMINAL is refused", () => {
  expect(() => terminalCommands("script", { ARCHER_TERMINAL: "kitty" }, "linux")).toThrow('ARCHER_TERMINAL is "kitty"');
});

test("the launch script is private, passes odd words on as they are, and works once", () => {
  const odd = `it's "$(echo x)" 文档\n\\`;
  const cwd = realpathSync(tmpdir());
  const args = ["-p", "JSON.stringify([process.env.WORD, process.argv[1], process.cwd()])", odd];
  const { path, command } = writeLaunchScript({ title: "", file: process.execPath, args, cwd, env: { WORD: odd } });
  expect([path, dirname(path)].map((each) => statSync(each).mode & 0o077)).toEqual([0, 0]);
  expect(JSON.parse(execSync(command, { encoding: "utf8" }))).toEqual([odd, odd, cwd]);
  expect(existsSync(path)).toBe(false);
});
