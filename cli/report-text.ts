import { readReport, type Env } from "../core/history.ts";
import type { RunState } from "../core/protocol/index.ts";

const BLOCK = /\n+```archer\n[^]*?\n```/g;

/** A step's report for a person. What its blocks say is shown as the proof, so they stay only where one was unreadable. */
export async function reportText(env: Env, { id, proof }: RunState, step: string): Promise<string | undefined> {
  const report = await readReport(env, id, step);
  const isMalformed = proof.reviews.some((review) => review.step === step && review.block === "malformed");
  return isMalformed ? report : report?.replaceAll(BLOCK, "");
}
