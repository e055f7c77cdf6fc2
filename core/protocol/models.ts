/** A model that the user's OpenCode offers. It never holds a credential. */
export interface ModelInfo {
  /** `provider/model` */
  id: string;
  name: string;
  variants: string[];
}

export interface ModelRef {
  provider: string;
  model: string;
  variant?: string;
}

/** Reads `provider/model[#variant]`, where the model part may hold slashes. */
export function parseModel(text: string): ModelRef | undefined {
  const [, provider, model, variant] = /^([^\s/#]+)\/([^\s#]+)(?:#([^\s#]+))?$/.exec(text) ?? [];
  return provider && model ? { provider, model, variant } : undefined;
}

/** Every way to name these models: plain, and with each variant. */
export function modelNames(models: readonly ModelInfo[]): string[] {
  return models.flatMap(({ id, variants }) => [id, ...variants.map((variant) => `${id}#${variant}`)]);
}
