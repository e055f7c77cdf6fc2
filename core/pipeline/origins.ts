import type { Config, Setting } from "../config/merge.ts";
import type { Origin, Plan, RunOptions } from "../protocol/index.ts";
import { DEFAULT_ATTEMPTS, DEFAULT_TIMEOUT } from "./built-ins.ts";

export interface SettingOrigin {
  setting: string;
  value: string;
  origin: Origin;
}

type Shown = string | number | string[] | undefined;

/** Every setting that has a value in this run, and where the value came from. */
export function originsOf(
  config: Config,
  { pipeline, settings }: Plan,
  agents: string[],
  options: RunOptions,
): SettingOrigin[] {
  const { defaults, worktree } = config;
  const row = (setting: string, flag: Shown, configured?: Setting<Shown>, builtIn?: Shown): SettingOrigin[] => {
    const chosen: Setting<Shown> =
      flag === undefined ? (configured ?? { value: builtIn, origin: "built-in" }) : { value: flag, origin: "flag" };
    if (chosen.value === undefined) return [];
    return [{ setting, value: [chosen.value].flat().join(", ") || "none", origin: chosen.origin }];
  };
  const each = (setting: string, items: Setting<string>[]): SettingOrigin[] =>
    items.map((item) => ({ setting, ...item }));
  const ofAgent = (agent: string): SettingOrigin[] => {
    const [entry, prompt] = [config.agents.get(agent), config.prompts.get(agent)];
    return [
      ...row(`${agent}'s prompt`, undefined, prompt && { value: prompt.path, origin: prompt.origin }),
      ...row(`${agent}'s temperature`, undefined, entry && { value: entry.value.temperature, origin: entry.origin }),
    ];
  };
  const hasInteractiveFlag = (options.interactiveModel ?? options.interactiveVariant) !== undefined;
  return [
    ...row("pipeline", options.pipeline, defaults.pipeline, pipeline),
    ...row("steps", undefined, { value: `pipelines.${pipeline}`, origin: config.pipelines.get(pipeline)!.origin }),
    ...row("model", options.model, defaults.model),
    ...row("fallbackModels", undefined, defaults.fallbackModels),
    ...row("maxAttempts", options.maxAttempts, defaults.maxAttempts, DEFAULT_ATTEMPTS),
    ...row("timeout", undefined, defaults.timeout, DEFAULT_TIMEOUT),
    ...row("checkTimeout", undefined, defaults.checkTimeout),
    ...row("maxCost", options.maxCost, defaults.maxCost),
    ...row("baseRef", options.base, defaults.baseRef),
    ...row("autoAcceptJudgeModel", options.smartModel, defaults.autoAcceptJudgeModel, settings.judgeModel),
    ...row("interactiveModel", hasInteractiveFlag ? settings.interactiveModel : undefined, defaults.interactiveModel),
    ...row("appRunCommand", options.appRun === false ? [] : options.appRunCommand, defaults.appRunCommand),
    ...row("emulator", options.emulator, defaults.emulator),
    ...row("checks", options.checks === false ? [] : undefined, config.checks),
    ...row("worktree.copy", undefined, worktree.copy),
    ...row("worktree.setup", undefined, worktree.setup),
    ...agents.flatMap(ofAgent),
    ...each("permissions.allow", config.allow),
    ...each("permissions.deny", config.deny),
    ...each("attachments", settings.attachments),
  ];
}
