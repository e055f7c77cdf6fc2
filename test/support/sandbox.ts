import { onTestFinished } from "vitest";
import { openSandbox, type SandboxOptions } from "./open-sandbox.ts";

export * from "./open-sandbox.ts";

/** A sandbox that is removed when the current test ends. */
export async function createSandbox(options: SandboxOptions = {}) {
  const box = await openSandbox(options);
  onTestFinished(() => box.remove());
  return box;
}
