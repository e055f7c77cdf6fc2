// The entry for stored runs. Listing them loads next to nothing: whatever needs git is loaded when it is called.
import { onDemand } from "./system/on-demand.ts";

export { followRun, listRuns, loadRun, readReport, readRunSummary, readSummary } from "./runs/history.ts";
export { runFolder, runsFolder } from "./runs/folder.ts";
export { requestStop } from "./runs/stop-request.ts";
export type { Hunk } from "./git/index.ts";
export type { Env } from "./system/home.ts";

const operations = (): Promise<typeof import("./run/after/index.ts")> => import("./run/after/index.ts");

export const changedFiles = onDemand(operations, "changedFiles");
export const readDiff = onDemand(operations, "readDiff");
export const readFileAt = onDemand(operations, "readFileAt");
export const readHunks = onDemand(operations, "readHunks");
export const revertChange = onDemand(operations, "revertChange");
export const dismissFinding = onDemand(operations, "dismissFinding");
export const finishRun = onDemand(operations, "finishRun");
export const rewindRun = onDemand(operations, "rewindRun");
export const dropStep = onDemand(operations, "dropStep");
export const pruneRuns = onDemand(operations, "pruneRuns");
export const latestRunIn = onDemand(operations, "latestRunIn");
