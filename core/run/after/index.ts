export { dismissFinding } from "./dismiss.ts";
export { finishRun, latestRunIn } from "./finish.ts";
export { pruneRuns } from "./prune.ts";
export { changedFiles, readDiff, readFileAt, readHunks, revertChange } from "./review.ts";
export { dropStep, rewindRun } from "./rewrite.ts";
