import type { AgentStepPlan, PermissionMode, Plan, RunOptions } from "../protocol/index.ts";
import { withFallbacks } from "./agent-step.ts";
import { agentSteps, checkFlags, leadingModel, withFlags } from "./settings.ts";

/** The frozen plan under the flags of a resume. The steps stay. */
export function amendPlan(plan: Plan, options: RunOptions): Plan {
  checkFlags(options);
  const amended = mapAgentSteps(plan, (step) => ({
    ...step,
    ...withFallbacks(options.model ?? step.model, step.fallbackModels),
    maxAttempts: options.maxAttempts ?? step.maxAttempts,
  }));
  // A judge on the run's model leaves a dead provider together with the run.
  const judgeFollows = plan.settings.judgeModel === leadingModel(plan);
  const judgeModel = judgeFollows ? leadingModel(amended) : plan.settings.judgeModel;
  return withFlags({ ...amended, settings: { ...plan.settings, judgeModel } }, options);
}

/** Every model that the run may use. */
export function planModels({ steps, fixer, settings }: Plan, mode: PermissionMode): string[] {
  const agents = agentSteps(steps);
  const workers = agents.some(({ fixRounds }) => fixRounds > 0) ? [...agents, fixer] : agents;
  const models = workers.flatMap(({ model, fallbackModels }) => [model, ...fallbackModels]);
  if (mode === "smart") models.push(settings.judgeModel);
  if (settings.interactiveModel && steps.some(({ kind }) => kind === "gate")) models.push(settings.interactiveModel);
  return [...new Set(models)];
}

export function substituteModels(plan: Plan, missing: string[], model: string): Plan {
  const swap = (used: string): string => (missing.includes(used) ? model : used);
  const { judgeModel, interactiveModel } = plan.settings;
  return {
    ...mapAgentSteps(plan, (step) => ({ ...step, ...withFallbacks(swap(step.model), step.fallbackModels.map(swap)) })),
    settings: {
      ...plan.settings,
      judgeModel: swap(judgeModel),
      interactiveModel: interactiveModel && swap(interactiveModel),
    },
  };
}

function mapAgentSteps(plan: Plan, change: (step: AgentStepPlan) => AgentStepPlan): Plan {
  const steps = plan.steps.map((step) => (step.kind === "agent" ? change(step) : step));
  return { ...plan, steps, fixer: change(plan.fixer) };
}
