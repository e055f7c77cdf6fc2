import type { Config, Setting } from "../config/merge.ts";
import { didYouMean, quoted } from "../config/mistakes.ts";
import { ArcherError, IMPLEMENTER, listSome } from "../protocol/index.ts";
import type { AgentStepPlan, Plan, RunOptions, StepPlan } from "../protocol/index.ts";
import { nearestName } from "../system/nearest.ts";
import { chooseModel, planAgentStep } from "./agent-step.ts";
import { DEFAULT_PIPELINE, fullAgentName, type Pipeline } from "./built-ins.ts";
import { originsOf, type SettingOrigin } from "./origins.ts";
import { agentSteps, checkFlags, configuredSettings, leadingModel, withFlags } from "./settings.ts";
import { listSteps, stepOfAgent, type ListedStep } from "./steps.ts";

export interface Resolved {
  plan: Plan;
  needsPrd: boolean;
  /** By agent. */
  customPrompts: Record<string, string>;
  origins: SettingOrigin[];
  /** By step, in words. */
  modelOrigins: Record<string, string>;
}

export interface PipelineSummary {
  name: string;
  description: string;
  steps: string[];
  needsPrd: boolean;
}

/** The one that runs when none is named comes first. */
export function listPipelines(config: Config): PipelineSummary[] {
  const isDefault = ({ name }: PipelineSummary): number => Number(name === defaultPipeline(config));
  return [...config.pipelines]
    .map(([name, { value }]) => ({
      name,
      description: value.description ?? "",
      steps: listSteps(value.steps).map((step) => step.name),
      needsPrd: needsPrd(config, value),
    }))
    .sort((a, b) => isDefault(b) - isDefault(a));
}

export function resolvePlan(config: Config, options: RunOptions): Resolved {
  checkFlags(options);
  const name = options.pipeline ?? defaultPipeline(config);
  const pipeline = config.pipelines.get(name);
  if (!pipeline) throw unknownName(`There is no pipeline ${quoted(name)}.`, name, [...config.pipelines.keys()]);

  const kept = selectSteps(name, listSteps(pipeline.value.steps), options);
  const steps = kept.map((step): StepPlan => {
    if (step.isGate) return { kind: "gate", name: step.name };
    const hasCompany = kept.some((other) => other !== step && other.position === step.position);
    return { ...planAgentStep(config, step, pipeline, options), group: hasCompany ? step.position : undefined };
  });
  const fixer = planFixer(config, pipeline, options);
  const settings = configuredSettings(config, leadingModel({ steps, fixer }), options);
  const plan = withFlags({ pipeline: name, steps, fixer, settings }, options);

  const agents = new Set([...agentSteps(steps), fixer].map(({ agent }) => agent));
  const prompts = [...config.prompts].filter(([agent]) => agents.has(agent));
  const modelOrigins = kept
    .filter(({ isGate }) => !isGate)
    .map((step) => [step.name, chooseModel(config, step.entry, pipeline.origin, options.model).source] as const);
  return {
    plan,
    needsPrd: needsPrd(config, pipeline.value),
    customPrompts: Object.fromEntries(prompts.map(([agent, { text }]) => [agent, text])),
    origins: originsOf(config, plan, [...agents], options),
    modelOrigins: Object.fromEntries(modelOrigins),
  };
}

function defaultPipeline(config: Config): string {
  return config.defaults.pipeline?.value ?? DEFAULT_PIPELINE;
}

/** A pipeline that cannot write has nothing to build. */
function needsPrd(config: Config, { steps, readOnly }: Pipeline): boolean {
  const writes = ({ isGate, entry }: ListedStep): boolean =>
    !isGate && !config.agents.get(fullAgentName(entry.agent))?.value.readOnly;
  return !readOnly && listSteps(steps).some(writes);
}

function selectSteps(pipeline: string, steps: ListedStep[], options: RunOptions): ListedStep[] {
  const { only, skip = [], humanReview = true } = options;
  const names = steps.map(({ name }) => name);
  for (const [flag, given] of Object.entries({ "--only": only ?? [], "--skip": skip })) {
    const unknown = given.find((name) => !names.includes(name));
    if (unknown === undefined) continue;
    const message = `${flag}: the pipeline ${pipeline} has no step ${quoted(unknown)}.`;
    throw unknownName(message, stepOfAgent(unknown, steps)?.name ?? unknown, names);
  }
  const kept = steps.filter(
    ({ name, isGate }) => (only?.includes(name) ?? true) && !skip.includes(name) && (humanReview || !isGate),
  );
  if (kept.length > 0) return kept;
  throw new ArcherError("usage", `No step of the pipeline ${pipeline} is left to run.`, {
    cure: "Check --only and --skip. Gates are left out with --no-human-review and where there is no terminal.",
  });
}

/** Takes its model and limits from the pipeline's own implementer step, where there is one. */
function planFixer(config: Config, { value, origin }: Setting<Pipeline>, options: RunOptions): AgentStepPlan {
  const own = listSteps(value.steps).find(({ entry }) => entry.agent === IMPLEMENTER)?.entry;
  const entry = { ...own, agent: IMPLEMENTER, diff: true, reports: "previous" as const, fixRounds: 0, when: undefined };
  return planAgentStep(config, { name: IMPLEMENTER, entry, position: 0 }, { value: {}, origin }, options);
}

function unknownName(message: string, typed: string, names: string[]): ArcherError {
  return new ArcherError("usage", message + didYouMean(nearestName(typed, names)), {
    cure: `Choose from: ${listSome(names, 20)}.`,
  });
}
