const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };

export const DURATION = /^(\d+(\.\d+)? ?[smhdw] ?)+$/;

/** A timer that is set for longer than about 24 days fires at once. */
export const LONGEST_DURATION_MS = 500 * 3_600_000;

/** Reads `90s`, `20m`, `1.5h`, `1h30m`, `30d` or `4w`. Any other text gives NaN. */
export function durationMs(text: string): number {
  if (!DURATION.test(text)) return Number.NaN;
  const parts = [...text.matchAll(/([\d.]+) ?(\w)/g)];
  return Math.round(parts.reduce((total, [, amount, unit]) => total + Number(amount) * UNIT_MS[unit!]!, 0));
}
