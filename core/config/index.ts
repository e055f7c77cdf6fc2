export { durationMs } from "../pipeline/duration.ts";
export { loadConfig } from "./load.ts";
export type { Config } from "./merge.ts";
