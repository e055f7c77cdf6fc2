import { existsSync, rmSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import type { Env } from "../system/home.ts";
import { RunFiles } from "./folder.ts";

const LOOK_EVERY_MS = 500;

/**
 * Asks whichever process drives the run to stop it. A signal would end an editor's whole extension host, and on
 * Windows would not let the run wind down.
 */
export function requestStop(env: Env, id: string): Promise<void> {
  return writeFile(new RunFiles(env, id).stopRequest, "");
}

/** Returns the function that ends the watch. A request from before it began was meant for an earlier process. */
export function onStopRequest({ stopRequest }: RunFiles, stop: () => void): () => void {
  rmSync(stopRequest, { force: true });
  const timer = setInterval(() => existsSync(stopRequest) && stop(), LOOK_EVERY_MS).unref();
  return () => clearInterval(timer);
}
