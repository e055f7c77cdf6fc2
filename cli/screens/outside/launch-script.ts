import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { shellWord, type Launch } from "../../../core/protocol/index.ts";

const IS_WINDOWS = process.platform === "win32";

let folder: string | undefined;
let count = 0;

/**
 * A new terminal does not inherit our environment, and a command line can be read by every user. So the server's password
 * travels in a script that only its owner can read, and that is deleted when it starts or when Archer exits.
 */
export function writeLaunchScript(launch: Launch): { path: string; command: string } {
  // Terminal.app runs a file by this ending.
  const path = join((folder ??= privateFolder()), `session-${++count}.${IS_WINDOWS ? "cmd" : "command"}`);
  writeFileSync(path, IS_WINDOWS ? batchScript(launch) : shellScript(launch), { mode: 0o700 });
  return { path, command: IS_WINDOWS ? `cmd /c "${path}"` : `sh ${shellWord(path)}` };
}

function privateFolder(): string {
  const made = mkdtempSync(join(tmpdir(), "archer-"));
  process.once("exit", () => rmSync(made, { recursive: true, force: true }));
  return made;
}

function shellScript({ file, args, cwd, env }: Launch): string {
  return [
    "#!/bin/sh",
    'rm -f -- "$0"',
    ...Object.entries(env).map(([name, value]) => `export ${name}=${shellWord(value)}`),
    `cd ${shellWord(cwd)} && ${[file, ...args].map(shellWord).join(" ")} && exit`,
    'printf "Press Enter to close. "; read -r _\n',
  ].join("\n");
}

function batchScript({ file, args, cwd, env }: Launch): string {
  const word = (text: string): string => `"${text.replaceAll("%", "%%")}"`;
  return [
    "@echo off",
    "chcp 65001 >nul",
    ...Object.entries(env).map(([name, value]) => `set ${word(`${name}=${value}`)}`),
    `del "%~f0" & cd /d ${word(cwd)} && ${[file, ...args].map(word).join(" ")} || pause & exit`,
  ].join("\r\n");
}
