import { durationMs } from "./duration.ts";
import { DEFAULT_CHECK_TIMEOUT, DEFAULT_TIMEOUT } from "./built-ins.ts";
import type { Config, Setting } from "../config/merge.ts";
import { ArcherError, oneLine, parseModel } from "../protocol/index.ts";
import type { AgentStepPlan, Plan, PlanSettings, RunOptions, Sourced, StepPlan } from "../protocol/index.ts";

export function agentSteps(steps: readonly StepPlan[]): AgentStepPlan[] {
  return steps.filter((step) => step.kind === "agent");
}

/** The model that stands for the run as a whole. */
export function leadingModel({ steps, fixer }: Pick<Plan, "steps" | "fixer">): string {
  return (agentSteps(steps)[0] ?? fixer).model;
}

/** The settings as the files give them. `withFlags` lays the flags over them. */
export function configuredSettings(config: Config, runModel: string, options: RunOptions): PlanSettings {
  const { defaults, worktree } = config;
  const checks = options.checks === false ? [] : config.checks && eachSourced(config.checks);
  const commands = [
    ["app", defaults.appRunCommand],
    ...(checks ?? []).map((check) => ["check", check] as const),
    ["setup", worktree.setup],
  ] as const;
  return {
    baseRef: options.base ?? defaults.baseRef?.value,
    maxCost: defaults.maxCost?.value,
    judgeModel: defaults.autoAcceptJudgeModel?.value ?? runModel,
    interactiveModel: defaults.interactiveModel?.value,
    appRunCommand: defaults.appRunCommand?.value,
    emulator: defaults.emulator?.value,
    permissions: { allow: config.allow.map(({ value }) => value), deny: config.deny.map(({ value }) => value) },
    attachments: [...config.attachments, ...eachSourced({ value: options.files ?? [], origin: "flag" })],
    checks,
    checkTimeoutMs: defaults.checkTimeout
      ? durationMs(defaults.checkTimeout.value)
      : Math.min(durationMs(DEFAULT_CHECK_TIMEOUT), durationMs(defaults.timeout?.value ?? DEFAULT_TIMEOUT)),
    worktree: { copy: worktree.copy?.value ?? [], setup: worktree.setup?.value },
    projectCommands: commands.flatMap(([purpose, command]) =>
      command?.origin === "project" ? [{ purpose, command: command.value }] : [],
    ),
    verify: true,
    strict: false,
    keepRunDir: true,
    acceptSecrets: [],
  };
}

/** The flags that hold at a start and at a resume alike. */
export function withFlags(plan: Plan, options: RunOptions): Plan {
  const { settings } = plan;
  const replacesApp = options.appRun === false || options.appRunCommand !== undefined;
  return {
    ...plan,
    settings: {
      ...settings,
      maxCost: options.maxCost ?? settings.maxCost,
      judgeModel: options.smartModel ?? settings.judgeModel,
      interactiveModel: interactiveModel(plan, options),
      appRunCommand: options.appRun === false ? undefined : (options.appRunCommand ?? settings.appRunCommand),
      emulator: options.emulator ?? settings.emulator,
      projectCommands: settings.projectCommands.filter(({ purpose }) => purpose !== "app" || !replacesApp),
      verify: options.verify ?? settings.verify,
      strict: options.strict ?? settings.strict,
      keepRunDir: options.keepRunDir ?? settings.keepRunDir,
      acceptSecrets: [...new Set([...settings.acceptSecrets, ...(options.acceptSecrets ?? [])])],
    },
  };
}

export function checkFlags(options: RunOptions): void {
  const { model, smartModel, interactiveModel, interactiveVariant, maxAttempts, maxCost } = options;
  const refuse = (flag: string, expected: string, value: string | number): never => {
    throw new ArcherError("usage", `${flag} must be ${expected}, not "${oneLine(String(value))}".`);
  };
  const models = { "--model": model, "--smart-model": smartModel, "--interactive-model": interactiveModel };
  for (const [flag, value] of Object.entries(models)) {
    if (value !== undefined && !parseModel(value)) refuse(flag, "provider/model or provider/model#variant", value);
  }
  if (interactiveVariant !== undefined && !/^[^\s#]+$/.test(interactiveVariant))
    refuse("--interactive-variant", "a variant's name, such as high", interactiveVariant);
  if (maxAttempts !== undefined && !(Number.isInteger(maxAttempts) && maxAttempts >= 1))
    refuse("--max-attempts", "a whole number from 1 up", maxAttempts);
  if (maxCost !== undefined && !(Number.isFinite(maxCost) && maxCost > 0))
    refuse("--max-cost", "an amount in dollars above 0", maxCost);
}

function interactiveModel(plan: Plan, options: RunOptions): string | undefined {
  const model = options.interactiveModel ?? plan.settings.interactiveModel;
  if (options.interactiveVariant === undefined) return model;
  return `${(model ?? leadingModel(plan)).split("#")[0]}#${options.interactiveVariant}`;
}

function eachSourced({ value, origin }: Setting<string[]>): Sourced[] {
  return value.map((item) => ({ value: item, origin }));
}
