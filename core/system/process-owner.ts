import type { Owner } from "../protocol/index.ts";
import { startOf } from "./process-table.ts";

let self: Owner | undefined;

export function currentOwner(): Owner {
  return (self ??= { pid: process.pid, started: startOf(process.pid) ?? "" });
}

/** False for a zombie, and for a later process with the same id. */
export function isAlive({ pid, started }: Owner): boolean {
  return started === (pid === process.pid ? currentOwner().started : startOf(pid));
}
