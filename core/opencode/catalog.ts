import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { ifExists } from "../system/files.ts";
import type { Env } from "../system/home.ts";
import { writeCacheFile } from "./cache.ts";
import { opencodeFolder, readUserSettings } from "./config-files.ts";
import type { Settings } from "./driver.ts";
import { isSettings } from "./settings.ts";

type Catalog = Record<string, { env?: string[] }>;

/** These can be used with no key in the environment and no login. */
const KEYLESS = /^(opencode|amazon-bedrock|google-vertex)/;

/**
 * OpenCode spends most of its start on a catalog of every provider there is. This writes the part of its current
 * catalog that the user can use, and gives its path. Without one, the server needs the whole.
 */
export async function writePrunedCatalog(version: string, env: Env): Promise<string | undefined> {
  if (env.OPENCODE_MODELS_PATH || env.OPENCODE_MODELS_URL) return undefined;
  try {
    const settings = readUserSettings(env);
    // 2.x keeps its logins in a database, so what is in use cannot be told from outside.
    const catalog = isSelfContained(settings) ? {} : version.startsWith("1.") && (await catalogInUse(settings, env));
    if (!catalog) return undefined;
    // Archers with different keys in their environments do not share a file.
    const name = createHash("sha256").update(Object.keys(catalog).join()).digest("hex").slice(0, 12);
    return writeCacheFile(`catalog-${name}.json`, JSON.stringify(catalog), env);
  } catch {
    // OpenCode says better what is wrong with its files.
    return undefined;
  }
}

/** Every provider that is switched on is described in full by the user, as a local one is. */
function isSelfContained({ enabled_providers: enabled, provider: providers }: Settings): boolean {
  const isWhole = (provider: unknown): boolean =>
    isSettings(provider) &&
    provider.npm === "@ai-sdk/openai-compatible" &&
    isSettings(provider.models) &&
    Object.values(provider.models).every((model) => isSettings(model) && model.cost && model.limit);
  return Array.isArray(enabled) && isSettings(providers) && enabled.every((id) => isWhole(providers[id]));
}

async function catalogInUse(settings: Settings, env: Env): Promise<Catalog | undefined> {
  const cache = join(opencodeFolder("CACHE", env), "models.json");
  if (!existsSync(cache)) return undefined;
  const logins =
    env.OPENCODE_AUTH_CONTENT ?? (await ifExists(readFile(join(opencodeFolder("DATA", env), "auth.json"))));
  const named = `${JSON.stringify(settings)} ${env.OPENCODE_CONFIG_CONTENT} ${String(logins)}`;
  const providers = Object.entries(JSON.parse(await readFile(cache, "utf8")) as Catalog);
  return Object.fromEntries(
    providers.filter(
      ([id, provider]) => KEYLESS.test(id) || named.includes(`"${id}`) || provider.env?.some((name) => env[name]),
    ),
  );
}
