import { join } from "node:path";
import { outputOf } from "./program-output.ts";

/** Windows' clock for processes ticks more coarsely than Node's. */
const CLOCK_SLACK_MS = 100;
const FILE_TIME_AT_1970_MS = 11_644_473_600_000;

export function windowsStartOf(pid: number): string | undefined {
  return powerShell(`(Get-Process -Id ${pid}).StartTime.ToFileTimeUtc()`) || undefined;
}

/** Kills each with its descendants. */
export function killWindowsTrees(pids: number[]): void {
  if (pids.length > 0) systemProgram("taskkill.exe", [...pids.flatMap((pid) => ["/PID", String(pid)]), "/T", "/F"]);
}

/** A process keeps its parent's id after that has ended. One from before `since` had an earlier parent of that id. */
export function windowsChildrenOf(parent: number, since: number): number[] {
  const query = `Get-CimInstance Win32_Process -Filter 'ParentProcessId=${parent}'`;
  const table = powerShell(`${query} | ForEach-Object { $_.ProcessId, $_.CreationDate.ToFileTimeUtc() -join ' ' }`);
  return [...table.matchAll(/^(\d+) (\d+)/gm)]
    .filter(([, , ticks]) => Number(ticks) / 10_000 - FILE_TIME_AT_1970_MS >= since - CLOCK_SLACK_MS)
    .map(([, pid]) => Number(pid));
}

function powerShell(script: string): string {
  return systemProgram("WindowsPowerShell/v1.0/powershell.exe", ["-NoProfile", "-NonInteractive", "-Command", script]);
}

/** By its whole path, since Windows would look in the repository first. */
function systemProgram(name: string, args: string[]): string {
  return outputOf(join(process.env.SYSTEMROOT ?? "C:/Windows", "System32", name), args);
}
