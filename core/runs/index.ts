export * from "./folder.ts";
export * from "./history.ts";
export * from "./journal.ts";
export * from "./lock.ts";
export * from "./recorder.ts";
export * from "./stop-request.ts";
