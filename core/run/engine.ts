// All that `Archer` loads on demand, which it does while OpenCode starts.
import { loadConfig } from "../config/index.ts";
import { repositoryRoot } from "../git/index.ts";
import { listPipelines, type PipelineSummary } from "../pipeline/index.ts";
import type { Env } from "../system/home.ts";

export { openCheckout, repositoryRoot } from "../git/index.ts";
export { deleteRun } from "./after/prune.ts";
export { diagnose } from "./doctor.ts";
export { previewRun } from "./setup/preview.ts";
export { resumeRun } from "./setup/resume.ts";
export { startRun } from "./setup/start.ts";

export async function pipelinesFor(directory: string, env: Env): Promise<PipelineSummary[]> {
  return listPipelines(await loadConfig({ env, root: await repositoryRoot(directory, env) }));
}
