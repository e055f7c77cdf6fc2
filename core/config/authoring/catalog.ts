import * as z from "zod/mini";
import type { ModelInfo } from "../../protocol/index.ts";
import type { Env } from "../../system/home.ts";

const CATALOG_URL = "https://models.dev";

const model = z.object({
  name: z.optional(z.string()),
  tool_call: z.optional(z.boolean()),
  reasoning_options: z.catch(z.array(z.object({ values: z.optional(z.array(z.nullable(z.string()))) })), []),
});
const catalog = z.record(z.string(), z.object({ models: z.record(z.string(), model) }));

/**
 * The public catalog's models that can call tools, for someone whose OpenCode gives no list. It heeds OpenCode's own
 * variables for a mirror and for staying offline. The names are only suggestions, so a failure gives none.
 */
export async function catalogModels(env: Env, signal: AbortSignal): Promise<ModelInfo[]> {
  if (/^(1|true)$/i.test(env.OPENCODE_DISABLE_MODELS_FETCH ?? "")) return [];
  try {
    const response = await fetch(`${env.OPENCODE_MODELS_URL || CATALOG_URL}/api.json`, { signal });
    return Object.entries(catalog.parse(await response.json())).flatMap(([provider, { models }]) =>
      Object.entries(models)
        .filter(([, entry]) => entry.tool_call !== false)
        .map(([id, { name = id, reasoning_options: options }]) => ({
          id: `${provider}/${id}`,
          name,
          variants: options.flatMap(({ values = [] }) => values.filter((value) => value !== null)),
        })),
    );
  } catch {
    return [];
  }
}
