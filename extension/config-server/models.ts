import type { ModelInfo } from "../../core/protocol/index.ts";

const FRESH_MS = 60_000;

/** Gives the models that are known now, and asks for newer ones on the side, so that no answer waits for OpenCode. */
export function modelCache(ask: (directory?: string) => Promise<ModelInfo[]>): (directory?: string) => ModelInfo[] {
  const known = new Map<string | undefined, { models: ModelInfo[]; askAfter: number }>();
  return (directory) => {
    const entry = known.get(directory) ?? { models: [], askAfter: 0 };
    known.set(directory, entry);
    if (Date.now() >= entry.askAfter) {
      entry.askAfter = Infinity;
      void ask(directory)
        .then((models) => (entry.models = models))
        // Completion goes on without models, and a run says what is wrong with OpenCode.
        .catch(() => {})
        .finally(() => (entry.askAfter = Date.now() + FRESH_MS));
    }
    return entry.models;
  };
}
