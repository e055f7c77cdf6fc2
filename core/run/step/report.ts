import { readFile } from "node:fs/promises";
import { RECHECK_REQUEST } from "../../prompts/index.ts";
import { headlineOf, reviewOf } from "../../proof/index.ts";
import { oneLine } from "../../protocol/index.ts";
import { ifExists } from "../../system/files.ts";
import { replaceFile } from "../../system/replace-file.ts";
import { stepOf, type RunContext, type Workspace } from "../context.ts";

/** The first answer is the report, and later ones are appended to it. */
export async function recordAnswer(
  run: RunContext,
  step: string,
  answer: string,
  occasion: string,
  { unfinished }: { unfinished?: boolean } = {},
): Promise<void> {
  const file = run.files.report(step);
  const earlier = await ifExists(readFile(file, "utf8"));
  const lead = earlier === undefined ? "" : `${earlier}\n---\n\n**Follow-up (${oneLine(occasion)})**\n\n`;
  replaceFile(file, `${lead}${answer.trim()}\n`);
  run.recorder.emit({ type: "step.reported", step, summary: headlineOf(answer), unfinished });
}

/** Returns what is wrong with the answer's block, if it is malformed. */
export function recordReview(run: RunContext, step: string, { root }: Workspace, answer: string): string | undefined {
  const { review, fault } = reviewOf(answer, { step, root, proof: run.recorder.state.proof });
  // After a fix round, silence from the reviewer must not pass for agreement with the implementer.
  const isOwed =
    review.block === "missing" && stepOf(run, step).followUp === RECHECK_REQUEST && !stepOf(run, step).headline;
  run.recorder.emit({ type: "review.recorded", review: isOwed ? { ...review, block: "malformed" } : review });
  return isOwed ? "there is none, and a review of a fix needs one" : fault;
}
