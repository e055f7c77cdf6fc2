import { onDemand } from "./system/on-demand.ts";

export * from "./history.ts";
export type { Installation } from "./opencode/index.ts";
export { builtInPrompt } from "./prompts/roles.ts";
export { Archer, type ArcherOptions } from "./run/archer.ts";
export type { Diagnosis } from "./run/doctor.ts";
export type { Run } from "./run/live-run.ts";
export { readPrd } from "./run/setup/prd.ts";
export type { Preview } from "./run/setup/preview.ts";
export type { ResumeRequest } from "./run/setup/resume.ts";
export type { StartRequest } from "./run/setup/start.ts";
export { nearestName } from "./system/nearest.ts";

export const createDemo = onDemand(() => import("./demo/index.ts"), "createDemo");
export const repositoryRoot = onDemand(() => import("./git/index.ts"), "repositoryRoot");
