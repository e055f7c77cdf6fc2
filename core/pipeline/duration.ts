const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000 };

export const DURATION = /^(\d+(\.\d+)? ?[smh] ?)+$/;

/** A timer that is set for longer than about 24 days fires at once. */
export const LONGEST_DURATION_MS = 500 * 3_600_000;

/** Reads `90s`, `20m`, `1.5h` or `1h30m`. */
export function durationMs(text: string): number {
  if (!DURATION.test(text)) return Number.NaN;
  const parts = [...text.matchAll(/([\d.]+) ?([smh])/g)];
  return Math.round(parts.reduce((total, [, amount, unit]) => total + Number(amount) * UNIT_MS[unit!]!, 0));
}
