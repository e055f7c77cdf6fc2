// The entry for stored runs. Listing them loads next to nothing: whatever needs git is loaded when it is called.
export { followRun, listRuns, loadRun, readReport, readRunSummary, readSummary } from "./runs/history.ts";
export { runFolder, runsFolder } from "./runs/folder.ts";
export type { Env } from "./system/home.ts";

type Operations = typeof import("./run/after/index.ts");

function onDemand<Name extends keyof Operations>(name: Name): Operations[Name] {
  const call = async (...args: unknown[]): Promise<unknown> =>
    Reflect.apply((await import("./run/after/index.ts"))[name], undefined, args);
  return call as Operations[Name];
}

export const changedFiles = onDemand("changedFiles");
export const readDiff = onDemand("readDiff");
export const readFileAt = onDemand("readFileAt");
export const revertChange = onDemand("revertChange");
export const dismissFinding = onDemand("dismissFinding");
export const finishRun = onDemand("finishRun");
export const rewindRun = onDemand("rewindRun");
export const dropStep = onDemand("dropStep");
export const pruneRuns = onDemand("pruneRuns");
export const latestRunIn = onDemand("latestRunIn");
