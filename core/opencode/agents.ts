import type { Access } from "./driver.ts";

/** Only Archer's server has these agents, so no other server can go on with one of its sessions. */
export const AGENTS: Record<Access, string> = {
  write: "archer",
  read: "archer-reader",
  none: "archer-judge",
  user: "archer-review",
};

/** OpenCode's permissions that change nothing. */
export const READING = ["read", "glob", "grep", "todowrite", "external_directory"];
