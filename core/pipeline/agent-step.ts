import type { Config, Setting } from "../config/merge.ts";
import type { AgentStepEntry } from "../config/schema.ts";
import type { AgentStepPlan, Origin, RunOptions } from "../protocol/index.ts";
import { builtInAgent, DEFAULT_ATTEMPTS, DEFAULT_MODEL, DEFAULT_TIMEOUT, fullAgentName } from "./built-ins.ts";
import { durationMs } from "./duration.ts";
import { fixRoundsOf } from "./steps.ts";

interface ModelChoice {
  model: string;
  /** Where it came from, in words. */
  source: string;
}

/** `pipelineOrigin` is the file that the step stands in. */
export function chooseModel(config: Config, step: AgentStepEntry, pipelineOrigin: Origin, flag?: string): ModelChoice {
  const agent = config.agents.get(fullAgentName(step.agent));
  const fallback = config.defaults.model;
  if (flag) return { model: flag, source: "--model" };
  if (step.model) return { model: step.model, source: `the step, ${pipelineOrigin} config` };
  if (agent?.value.model) return { model: agent.value.model, source: `the agent, ${agent.origin} config` };
  if (fallback) return { model: fallback.value, source: `defaults.model, ${fallback.origin} config` };
  return { model: builtInAgent(step.agent)?.model ?? DEFAULT_MODEL, source: "built-in" };
}

export function planAgentStep(
  config: Config,
  { name, entry, position }: { name: string; entry: AgentStepEntry; position: number },
  pipeline: Setting<{ readOnly?: boolean }>,
  options: RunOptions,
): AgentStepPlan {
  const { defaults } = config;
  const agentName = fullAgentName(entry.agent);
  const agent = config.agents.get(agentName)?.value ?? {};
  const { model } = chooseModel(config, entry, pipeline.origin, options.model);
  return {
    kind: "agent",
    name,
    agent: agentName,
    ...withFallbacks(model, entry.fallbackModels ?? agent.fallbackModels ?? defaults.fallbackModels?.value ?? []),
    temperature: agent.temperature,
    readOnly: pipeline.value.readOnly ?? agent.readOnly ?? false,
    maxAttempts: options.maxAttempts ?? entry.maxAttempts ?? defaults.maxAttempts?.value ?? DEFAULT_ATTEMPTS,
    timeoutMs: durationMs(entry.timeout ?? defaults.timeout?.value ?? DEFAULT_TIMEOUT),
    reports: entry.reports ?? "previous",
    diff: entry.diff ?? position > 0,
    fixRounds: fixRoundsOf(entry),
    when: entry.when,
  };
}

/** A model that has failed for good is no fallback for itself. */
export function withFallbacks(model: string, fallbacks: string[]): Pick<AgentStepPlan, "model" | "fallbackModels"> {
  return { model, fallbackModels: [...new Set(fallbacks)].filter((fallback) => fallback !== model) };
}
