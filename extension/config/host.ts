import type { ModelInfo } from "../../core/protocol/index.ts";

export interface ConfigHost {
  env: NodeJS.ProcessEnv;
  models(directory: string): Promise<ModelInfo[]>;
}
