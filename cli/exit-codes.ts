export const EXIT = { done: 0, failed: 1, notStarted: 2, needsAttention: 3, interrupted: 130 } as const;
