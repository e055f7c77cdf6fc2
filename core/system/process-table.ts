import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";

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
  const lines = outputOf("/bin/ps", ["-axEww", "-o", "stat=,pid=,ppid=,pgid=,command="]).split("\n");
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
  if (process.platform === "win32") {
    const script = `(Get-Process -Id ${pid}).StartTime.ToFileTimeUtc()`;
    return outputOf("powershell.exe", ["-NoProfile", "-NonInteractive", "-Command", script]) || undefined;
  }
  return /^[^Z]\S*\s+(.+)$/.exec(outputOf("/bin/ps", ["-o", "stat=,lstart=", "-p", String(pid)]))?.[1];
}

/** The fields after the program's name, which may itself hold spaces and brackets. */
function statOf(pid: number): string[] | undefined {
  const stat = readProc(`${pid}/stat`);
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  return stat && fields[0] !== "Z" && fields[0] !== "X" ? fields : undefined;
}

/** Empty for a process that has just ended, or that is another user's. */
function readProc(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, "latin1");
  } catch {
    return "";
  }
}

/** Empty where the program fails, which is how these say that there is no such process. */
export function outputOf(file: string, args: string[]): string {
  // `ps` prints a start time in the caller's language and time zone, which two Archers need not share.
  const env = process.platform === "win32" ? undefined : { LC_ALL: "C", TZ: "UTC" };
  try {
    return execFileSync(file, args, {
      env,
      encoding: "utf8",
      stdio: "pipe",
      maxBuffer: 1 << 28,
      windowsHide: true,
    }).trim();
  } catch {
    return "";
  }
}
