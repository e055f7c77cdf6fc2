import { readFile, rename, rm } from "node:fs/promises";
import { renderSarif, renderSummary } from "../proof/index.ts";
import type { RunState, StepState } from "../protocol/index.ts";
import type { RunFiles } from "../runs/index.ts";
import { ifExists } from "../system/files.ts";
import { replaceFile } from "../system/replace-file.ts";

/** The files of the run folder that are written for the user, from the state. */
export async function writeOutputs(files: RunFiles, state: RunState): Promise<void> {
  const summary = renderSummary(state, await readReports(files, state));
  replaceFile(files.file("SUMMARY.md"), summary);
  replaceFile(files.file("findings.sarif"), renderSarif(state));
}

export async function readReports(files: RunFiles, { steps }: RunState): Promise<Record<string, string>> {
  const entries = steps.map(async ({ name }) => [name, await ifExists(readFile(files.report(name), "utf8"))]);
  return Object.fromEntries((await Promise.all(entries)).filter(([, report]) => report !== undefined));
}

/** For steps that start afresh. Their reports were paid for, so they move to the logs. */
export async function retireReports(files: RunFiles, steps: StepState[], sequence: number): Promise<void> {
  for (const { name } of steps) {
    await ifExists(rename(files.report(name), files.log(`${name}.report-${sequence}.md`)));
    await rm(files.snapshot(name), { force: true });
  }
}
