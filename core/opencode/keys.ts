import { isSettings } from "./settings.ts";

/** Some providers repeat the key that they refuse, and 1.x repeats a config file that it cannot parse. */
export function withoutKeys(text: string): string {
  return text.split("--- JSONC Input")[0]!.replaceAll(/\b(sk-|xai-|gsk_|AIza|Bearer )[\w.*-]{12,}/g, "$1…");
}

/** A stored error holds the provider's whole reply, with its cookies, and the address that was asked. */
export function withoutKeysInErrors(value: unknown, isInError = false): unknown {
  if (typeof value === "string") return isInError ? withoutKeys(value) : value;
  if (Array.isArray(value)) return value.map((item) => withoutKeysInErrors(item, isInError));
  if (!isSettings(value)) return value;
  const kept = Object.entries(value).filter(([key]) => !isInError || (key !== "responseHeaders" && key !== "url"));
  return Object.fromEntries(kept.map(([key, item]) => [key, withoutKeysInErrors(item, isInError || key === "error")]));
}
