import { type Env, userHome } from "../system/home.ts";
import { type Disk, realDisk } from "./disk.ts";

export interface Policy {
  root: string;
  home: string;
  /** Folders outside the root that may be read. */
  readable: string[];
  allow: string[];
  deny: string[];
  /** The patterns of the questions that were answered with `always`. */
  always: string[];
  /** By name, without `alias.`. */
  gitAliases: Record<string, string>;
  /** Serves to recognise a denied command behind a variable. It never makes one allowed. */
  env: Env;
  disk: Disk;
}

/** Links, globs and package scripts are looked up at each decision, so one policy serves a whole run. */
export function loadPolicy(
  root: string,
  settings: { env: Env } & Partial<Pick<Policy, "readable" | "allow" | "deny" | "always" | "gitAliases">>,
): Policy {
  const { env, readable = [], allow = [], deny = [], always = [], gitAliases = {} } = settings;
  return { root, home: userHome(env), readable, allow, deny, always, gitAliases, env, disk: realDisk };
}
