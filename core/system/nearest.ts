import { closest, distance } from "fastest-levenshtein";

/** The valid name that a mistyped one most likely meant, if any is close. */
export function nearestName(typed: string, names: readonly string[]): string | undefined {
  if (names.length === 0) return undefined;
  const lowered = typed.toLowerCase();
  const spellings = names.map((name) => name.toLowerCase());
  const best = closest(lowered, spellings);
  const isClose = distance(lowered, best) <= Math.max(2, Math.floor(lowered.length / 3));
  return names[isClose ? spellings.indexOf(best) : spellings.findIndex((name) => name.startsWith(lowered))];
}
