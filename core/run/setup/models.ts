import type { OpenCode } from "../../opencode/index.ts";
import { planModels, substituteModels } from "../../pipeline/index.ts";
import {
  ArcherError,
  listSome,
  modelNames,
  shellWord,
  type ModelInfo,
  type PermissionMode,
  type Plan,
} from "../../protocol/index.ts";
import { nearestName } from "../../system/nearest.ts";

const MOST_LISTED = 40;

interface Needs {
  /** The part of the plan that is still to run. */
  remaining: (plan: Plan) => Plan;
  mode: PermissionMode;
  substitute?: string;
}

/** The plan, provided that the user's OpenCode offers each model and variant that it needs. */
export async function withOfferedModels(
  opencode: OpenCode,
  directory: string,
  plan: Plan,
  { remaining, mode, substitute }: Needs,
): Promise<Plan> {
  const wanted = planModels(remaining(plan), mode);
  const available = await opencode.models(directory, substitute ? [...wanted, substitute] : wanted);
  const offered = new Set(modelNames(available));
  const missing = wanted.filter((model) => !offered.has(model));
  if (missing.length === 0) return plan;
  if (!substitute) throw lacking(missing, available);
  if (!offered.has(substitute)) throw lacking([substitute], available);
  return substituteModels(plan, missing, substitute);
}

export function noLogin(): ArcherError {
  return new ArcherError("no-login", "Your OpenCode offers no model, as it has no login.", {
    cure: "Log in to a provider with `opencode auth login`.",
  });
}

function lacking(missing: string[], available: ModelInfo[]): ArcherError {
  if (available.length === 0) return noLogin();
  const ids = available.map(({ id }) => id);
  const lines = [
    "Your OpenCode does not offer every model that this run needs:",
    ...missing.map((model) => `  ${model}${hintFor(model, available)}`),
    `It offers ${listSome(ids, MOST_LISTED)}.`,
  ];
  return new ArcherError("missing-models", lines.join("\n"), {
    cure: `Choose one, as in \`--model ${shellWord(ids[0]!)}\` or with defaults.model in the config, or log in with \`opencode auth login\`.`,
    models: { missing, available },
  });
}

function hintFor(name: string, available: ModelInfo[]): string {
  const id = name.split("#")[0]!;
  const model = available.find((candidate) => candidate.id === id);
  if (model)
    return model.variants.length > 0
      ? ` (its variants are ${model.variants.join(", ")})`
      : " (that model has no variants)";
  const nearest = nearestName(
    id,
    available.map((candidate) => candidate.id),
  );
  return nearest ? ` (did you mean ${nearest}?)` : "";
}
