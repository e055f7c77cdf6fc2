export interface Usage {
  /** In dollars. */
  cost: number;
  /** Input that the provider did not take from its cache. */
  inputTokens: number;
  cachedTokens: number;
  /** Reasoning included. */
  outputTokens: number;
  turns: number;
}

export const NO_USAGE: Usage = { cost: 0, inputTokens: 0, cachedTokens: 0, outputTokens: 0, turns: 0 };

export function addUsage(a: Usage, b: Usage): Usage {
  return {
    cost: a.cost + b.cost,
    inputTokens: a.inputTokens + b.inputTokens,
    cachedTokens: a.cachedTokens + b.cachedTokens,
    outputTokens: a.outputTokens + b.outputTokens,
    turns: a.turns + b.turns,
  };
}

export function totalTokens(usage: Usage): number {
  return usage.inputTokens + usage.cachedTokens + usage.outputTokens;
}
