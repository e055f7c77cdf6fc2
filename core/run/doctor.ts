import { loadConfig } from "../config/index.ts";
import { findCheckout, gitVersion } from "../git/index.ts";
import { resolvePlan } from "../pipeline/index.ts";
import { listSome, plural, problemOf } from "../protocol/index.ts";
import type { Services } from "./context.ts";
import { noLogin, withOfferedModels } from "./setup/models.ts";
import { previewRun } from "./setup/preview.ts";

export interface Diagnosis {
  topic: string;
  ok: boolean;
  detail: string;
  cure?: string;
}

/** What builds on a part that is out of order is not looked at. */
export async function diagnose({ env, opencode }: Services, directory: string): Promise<Diagnosis[]> {
  const diagnoses: Diagnosis[] = [];
  async function examine<T>(
    topic: string,
    look: () => Promise<T>,
    describe: (found: T) => string,
  ): Promise<T | undefined> {
    try {
      const found = await look();
      diagnoses.push({ topic, ok: true, detail: describe(found) });
      return found;
    } catch (error) {
      const { message, cure } = problemOf(error);
      diagnoses.push({ topic, ok: false, detail: message, cure });
      return undefined;
    }
  }

  const git = await examine("git", () => gitVersion(env, directory), String);
  const checkout = git === undefined ? undefined : await findCheckout(directory, env).catch(() => undefined);
  const root = checkout?.root;
  const plan = await examine(
    "config",
    async () => resolvePlan(await loadConfig({ env, root }), {}).plan,
    ({ pipeline, steps }) => `valid; pipeline ${pipeline} has ${plural(steps.length, "step")}`,
  );
  if (checkout && plan) {
    await examine(
      "repository",
      () => previewRun(checkout, env, { options: {}, needsPrd: false }),
      ({ branch, baseRef, checks }) =>
        `${root}, on ${branch}, base ${baseRef}; checks: ${listSome(checks) || "none found"}`,
    );
  }
  const installation = await examine(
    "OpenCode",
    () => opencode.installation(),
    ({ path, version }) => `${version} at ${path}`,
  );
  const logins = async (): Promise<string[]> => {
    const models = await opencode.models(root ?? directory);
    if (models.length === 0) throw noLogin();
    return [...new Set(models.map(({ id }) => id.split("/")[0]!))];
  };
  const providers = installation && (await examine("logins", logins, listSome));
  if (providers && plan) {
    const needs = { remaining: () => plan, mode: "off" } as const;
    await examine(
      "models",
      () => withOfferedModels(opencode, root ?? directory, plan, needs),
      () => `all that pipeline ${plan.pipeline} needs`,
    );
  }
  return diagnoses;
}
