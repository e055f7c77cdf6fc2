import { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import {
  abandoned,
  elapsed,
  FORMAT_VERSION,
  OUTCOME_LABELS,
  type RunState,
  type RunSummary,
} from "../protocol/index.ts";
import { ifExists } from "../system/files.ts";
import type { Env } from "../system/home.ts";
import { isAlive } from "../system/process-owner.ts";
import { findRunId, RunFiles, runIds } from "./folder.ts";
import { readJournal, type JournalPosition } from "./journal.ts";

const FOLLOW_INTERVAL_MS = 250;

/** Newest first. `damaged` holds the ids of the folders that cannot be read. */
export function listRuns(env: Env): { runs: RunSummary[]; damaged: string[] } {
  const runs: RunSummary[] = [];
  const damaged: string[] = [];
  for (const id of runIds(env)) {
    const summary = readRunSummary(env, id);
    if (summary) runs.push(summary);
    else damaged.push(id);
  }
  return { runs: runs.sort((a, b) => b.startedAt - a.startedAt), damaged };
}

export function readRunSummary(env: Env, id: string): RunSummary | undefined {
  try {
    // Thousands of small files are read several times faster this way than through promises.
    const summary = JSON.parse(readFileSync(new RunFiles(env, id).file("metadata.json"), "utf8")) as RunSummary;
    if (!isWhole(summary, id)) return undefined;
    return summary.status === "running" && !isAlive(summary.owner) ? interrupted(summary) : summary;
  } catch {
    return undefined;
  }
}

function isWhole(
  { version, id, title, outcome, startedAt, usage, clock, repository, plan, steps }: RunSummary,
  folder: string,
): boolean {
  const texts = [title, repository.root, repository.branch, plan.pipeline, ...steps.map(({ name }) => name)];
  const numbers = [
    startedAt,
    ...[{ usage, clock }, ...steps].flatMap((part) => [part.usage.cost, part.clock.elapsedMs]),
  ];
  const isKnown = version <= FORMAT_VERSION && id === folder && outcome in OUTCOME_LABELS;
  return isKnown && texts.every((text) => typeof text === "string") && numbers.every(Number.isFinite);
}

function interrupted(summary: RunSummary): RunSummary {
  const stop = <T extends Pick<RunSummary, "clock">>(part: T): T => ({
    ...part,
    status: "interrupted",
    clock: { elapsedMs: elapsed(part.clock, summary.updatedAt) },
  });
  const steps = summary.steps.map((step) => (step.status === "running" ? stop(step) : step));
  return { ...stop(summary), outcome: "interrupted", steps };
}

export async function loadRun(env: Env, idOrPart: string): Promise<RunState> {
  return observed((await readJournal(new RunFiles(env, findRunId(env, idOrPart)).file("events.jsonl"))).state);
}

function observed(state: RunState): RunState {
  return state.status === "running" && !isAlive(state.owner) ? abandoned(state) : state;
}

/** For a run that another process drives: gives the state now and at each change, also when that process dies. */
export function followRun(env: Env, id: string, listener: (state: RunState) => void): () => void {
  const file = new RunFiles(env, id).file("events.jsonl");
  let position: JournalPosition | undefined;
  let shown: RunState | undefined;
  let timer: NodeJS.Timeout | undefined;
  let isStopped = false;

  async function look(): Promise<void> {
    // A folder that is pruned or half made is no reason to stop looking.
    position = await readJournal(file, position).catch(() => position);
    if (isStopped) return;
    const state = position && observed(position.state);
    timer = setTimeout(
      () => void look(),
      state?.status === "running" ? FOLLOW_INTERVAL_MS : FOLLOW_INTERVAL_MS * 4,
    ).unref();
    if (state && (state.sequence !== shown?.sequence || state.status !== shown.status)) listener((shown = state));
  }

  void look();
  return () => {
    isStopped = true;
    clearTimeout(timer);
  };
}

export function readReport(env: Env, id: string, step: string): Promise<string | undefined> {
  return ifExists(readFile(new RunFiles(env, id).report(step), "utf8"));
}

export function readSummary(env: Env, id: string): Promise<string | undefined> {
  return ifExists(readFile(new RunFiles(env, id).file("SUMMARY.md"), "utf8"));
}
