import { BUILT_IN_AGENTS, BUILT_IN_PIPELINES, fullAgentName, type Pipeline } from "../pipeline/built-ins.ts";
import type { Origin, Sourced } from "../protocol/index.ts";
import type { Scope } from "./files.ts";
import type { AgentEntry, ConfigData } from "./schema.ts";

export interface Setting<T> {
  value: T;
  origin: Origin;
}

type Settings<T> = { [Key in keyof T]?: Setting<NonNullable<T[Key]>> };

/** The built-ins and both files as one. */
export interface Config {
  defaults: Settings<NonNullable<ConfigData["defaults"]>>;
  /** By full name. */
  agents: Map<string, Setting<AgentEntry>>;
  pipelines: Map<string, Setting<Pipeline>>;
  checks?: Setting<string[]>;
  allow: Sourced[];
  deny: Sourced[];
  attachments: Sourced[];
  worktree: Settings<NonNullable<ConfigData["worktree"]>>;
  /** The prompts of the user's own, by the agent's full name. */
  prompts: Map<string, { path: string; origin: Scope; text: string }>;
}

/** A later file beats an earlier one. */
export function mergeConfig(files: readonly { scope: Scope; data: ConfigData }[]): Omit<Config, "prompts"> {
  const builtIn: ConfigData = {
    agents: Object.fromEntries(BUILT_IN_AGENTS.map(({ name, description }) => [name, { description }])),
    pipelines: BUILT_IN_PIPELINES,
  };
  const layers = [{ scope: "built-in" as const, data: builtIn }, ...files];
  const entries = <T>(section: (data: ConfigData) => Record<string, T> | undefined): [string, Setting<T>][] =>
    layers.flatMap(({ scope, data }) =>
      Object.entries(section(data) ?? {}).map(([key, value]): [string, Setting<T>] => [key, { value, origin: scope }]),
    );
  const joined = (list: (data: ConfigData) => string[] | undefined): Sourced[] =>
    files.flatMap(({ scope, data }) => (list(data) ?? []).flatMap((value) => ({ value, origin: scope })));
  const withChecks = files.findLast(({ data }) => data.checks);
  return {
    defaults: Object.fromEntries(entries((data) => data.defaults)),
    agents: new Map(entries((data) => data.agents).map(([name, agent]) => [fullAgentName(name), agent])),
    pipelines: new Map(entries((data) => data.pipelines)),
    checks: withChecks && { value: withChecks.data.checks!, origin: withChecks.scope },
    allow: joined((data) => data.permissions?.allow),
    deny: joined((data) => data.permissions?.deny),
    attachments: joined((data) => data.attachments),
    worktree: Object.fromEntries(entries((data) => data.worktree)),
  };
}
