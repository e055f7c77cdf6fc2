import { ArcherError, listSome, type RunState } from "../../protocol/index.ts";
import { findRunId, readJournal, Recorder, RunFiles } from "../../runs/index.ts";
import type { Env } from "../../system/home.ts";
import { writeOutputs } from "../outputs.ts";
import { refuseLive } from "../setup/stored-run.ts";

/** It changes the run folder alone, so it works from any branch, and while another run has the checkout. */
export async function dismissFinding(env: Env, id: string, finding: string, reason: string): Promise<RunState> {
  const files = new RunFiles(env, findRunId(env, id));
  const journal = await readJournal(files.file("events.jsonl"));
  refuseLive(journal.state);
  const open = journal.state.proof.findings.filter(({ status }) => status === "open").map((other) => other.id);
  const match = open.find((other) => other.toLowerCase() === finding.toLowerCase());
  if (!match) {
    throw new ArcherError("usage", `Run ${journal.state.id} has no open finding ${finding}.`, {
      cure: open.length > 0 ? `Open are ${listSome(open)}.` : undefined,
    });
  }
  if (reason.trim() === "")
    throw new ArcherError("usage", "A finding is dismissed with a reason.", { cure: "Say why it does not matter." });
  const recorder = new Recorder(files, journal);
  try {
    if (recorder.state.status === "running") recorder.endAbandoned();
    recorder.emit({ type: "finding.dismissed", finding: match, reason: reason.trim() });
    recorder.broken.throwIfAborted();
    await writeOutputs(files, recorder.state);
    return recorder.state;
  } finally {
    recorder.close();
  }
}
