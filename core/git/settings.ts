import type { Git } from "./git.ts";

const OWN_IDENTITY = { "user.name": "Archer", "user.email": "archer@archer.invalid" };

/** What Archer needs to know of the user's git config. */
export interface GitSettings {
  /** Settings that supply Archer's name or address where the user has set none. */
  identity: string[];
  gitAliases: Record<string, string>;
}

export async function readGitSettings(git: Git): Promise<GitSettings> {
  const keys = String.raw`^(alias\.|user\.(name|email)$)`;
  const entries = await git.fields(["config", "-z", "--get-regexp", keys], { answers: [1] });
  const values = new Map(entries.map((entry) => /^(.*)\n?([^]*)/.exec(entry)!.slice(1, 3) as [string, string]));
  const isSet = (key: string): boolean => Boolean(values.get(key) || (key === "user.email" && git.env.EMAIL));
  const aliases = [...values].filter(([key]) => key.startsWith("alias."));
  return {
    identity: Object.entries(OWN_IDENTITY).flatMap(([key, value]) => (isSet(key) ? [] : [`${key}=${value}`])),
    gitAliases: Object.fromEntries(aliases.map(([key, value]) => [key.slice("alias.".length), value])),
  };
}

export async function identityFallback(git: Git): Promise<string[]> {
  return (await readGitSettings(git)).identity;
}
