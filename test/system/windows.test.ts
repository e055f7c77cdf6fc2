// What Archer says to Windows' own programs, and what it makes of their answers. Stand-ins take their places.
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { requireBash } from "../../core/opencode/plugin/shell.ts";
import { locate } from "../../core/opencode/installation.ts";
import { withDriveLetter } from "../../core/system/files.ts";
import { killWindowsTrees, windowsChildrenOf } from "../../core/system/windows-processes.ts";
import { createSandbox } from "../support/sandbox.ts";

afterEach(() => void vi.unstubAllEnvs().restoreAllMocks());

const onWindows = () => vi.spyOn(process, "platform", "get").mockReturnValue("win32");

test("the orphans of a dead root are killed, and not those of an earlier process with its id", async () => {
  const box = await createSandbox();
  const program = (name: string, script: string) => box.write(`../System32/${name}`, `#!/bin/sh\n${script}`, 0o755);
  // A minute before 2020, and a second into it.
  program("WindowsPowerShell/v1.0/powershell.exe", "printf '12 132223103400000000\\r\\n16 132223104010000000\\r\\n'");
  program("taskkill.exe", `echo "$@" >> "${box.root}/killed"`);
  vi.stubEnv("SYSTEMROOT", box.root);

  killWindowsTrees(windowsChildrenOf(8, Date.UTC(2020, 0)));
  killWindowsTrees(windowsChildrenOf(8, Date.UTC(2021, 0)));

  expect(box.read("../killed")).toBe("/PID 16 /T /F\n");
});

test("npm's .cmd shim is found in a folder with spaces, and then the binary that it starts", async () => {
  const box = await createSandbox();
  for (const name of ["opencode", "opencode.cmd"]) box.write(`../my tools/${name}`, "", 0o755);
  onWindows();
  const found = () => locate({ Path: join(box.root, "my tools") }, undefined);
  expect(found()).toBe(join(box.root, "my tools/opencode.cmd"));

  const binary = "node_modules/@opencode/cli/bin/opencode.exe";
  box.write(`../my tools/${binary}`, "", 0o755);
  box.write("../my tools/opencode.cmd", `@ECHO off\r\n"%dp0%\\${binary.replaceAll("/", "\\")}"   %*\r\n`);
  expect(found()).toBe(join(box.root, "my tools", binary));
});

test("Git Bash's spelling of a drive is understood", () => {
  onWindows();
  expect(["/c/repo", "/c", "/cygdrive/d/x", "/src/a"].map(withDriveLetter)).toEqual([
    "c:/repo",
    "c:/",
    "d:/x",
    "/src/a",
  ]);
});

test("a command does not run in a shell that would read it differently", () => {
  for (const shell of ["bash", "/bin/sh", "C:\\Program Files\\Git\\bin\\bash.exe"]) requireBash(shell);
  for (const shell of ["pwsh", "C:\\PowerShell\\pwsh.exe", "cmd"])
    expect(() => requireBash(shell)).toThrow(/Git for Windows/);
});
