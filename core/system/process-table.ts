import { readdirSync, readFileSync } from "node:fs";
import { errorCode } from "./files.ts";
import { outputOf } from "./program-output.ts";
import { windowsStartOf } from "./windows-processes.ts";

export interface ProcessEntry {
  pid: number;
  parent: number;
  group: number;
  /** A text that holds each variable as `NAME=value`. */
  environment: string;
}

/** The live processes of Linux or macOS, without zombies. */
export function listProcesses(): ProcessEntry[] {
  if (process.platform === "linux") {
    return readdirSync("/proc").flatMap((name) => {
      const fields = /^\d+$/.test(name) ? statOf(Number(name)) : undefined;
      if (!fields) return [];
      const environment = readProc(`${name}/environ`);
      return [{ pid: Number(name), parent: Number(fields[1]), group: Number(fields[2]), environment }];
    });
  }
  const lines = ps(["-axEww", "-o", "stat=,pid=,ppid=,pgid=,command="]).split("\n");
  return lines.flatMap((line) => {
    const [, pid, parent, group] = /^\s*[^Z\s]\S*\s+(\d+)\s+(\d+)\s+(\d+)/.exec(line) ?? [];
    if (!pid) return [];
    return [{ pid: Number(pid), parent: Number(parent), group: Number(group), environment: line }];
  });
}

/** Tells a process from a later one with the same id. Undefined where it is gone, or a zombie. */
export function startOf(pid: number): string | undefined {
  if (!Number.isSafeInteger(pid) || pid <= 0) return undefined;
  if (process.platform === "linux") {
    const ticks = statOf(pid)?.[19];
    return ticks && `${readProc("sys/kernel/random/boot_id").slice(0, 8)}-${ticks}`;
  }
  if (!exists(pid)) return undefined;
  if (process.platform === "win32") return windowsStartOf(pid);
  return /^[^Z]\S*\s+(.+)$/.exec(ps(["-o", "stat=,lstart=", "-p", String(pid)]))?.[1];
}

/** The fields after the program's name, which may itself hold spaces and brackets. */
function statOf(pid: number): string[] | undefined {
  const stat = readProc(`${pid}/stat`);
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  // A process without memory is a zombie, or about to be one: freeing a server's takes the kernel 50 ms.
  return stat && fields[20] !== "0" ? fields : undefined;
}

/** Empty for a process that has just ended, or that is another user's. */
function readProc(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, "latin1");
  } catch {
    return "";
  }
}

/** It prints a start time in the caller's language and time zone, which two Archers need not share. */
function ps(args: string[]): string {
  return outputOf("/bin/ps", args, { LC_ALL: "C", TZ: "UTC" });
}

/** Saves starting a program, which on Windows takes half a second. */
function exists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) !== "ESRCH";
  }
}
