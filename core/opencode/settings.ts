import type { Settings } from "./driver.ts";

/** Lists that OpenCode joins across its config files. Any other list is replaced. */
const JOINED = new Set(["plugin", "plugins", "instructions", "paths"]);

export function mergeSettings(base: Settings, added: Settings): Settings {
  const merged = Object.entries(added).map(([key, value]) => {
    const old = base[key];
    if (isSettings(old) && isSettings(value)) return [key, mergeSettings(old, value)];
    return [key, JOINED.has(key) && Array.isArray(old) && Array.isArray(value) ? [...old, ...value] : value];
  });
  return { ...base, ...Object.fromEntries(merged) };
}

export function isSettings(value: unknown): value is Settings {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
