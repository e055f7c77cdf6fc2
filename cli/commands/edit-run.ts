import { resolve } from "node:path";
import { dismissFinding, dropStep, latestRunIn, rewindRun, type Env } from "../../core/history.ts";
import { OUTCOME_LABELS, outcomeOf, shortCommit, verdictOf } from "../../core/protocol/index.ts";
import { EXIT } from "../exit-codes.ts";
import { printRun } from "../plain/ending.ts";
import { finishAloud } from "../plain/finish.ts";
import { paint, print } from "../plain/output.ts";

export async function finishCommand(
  id: string | undefined,
  flags: { message?: string; dir: string },
  env: Env,
): Promise<number> {
  const runId = id ?? (await latestRunIn(env, resolve(flags.dir)));
  const { state, commit, pullRequest, undo } = await uninterrupted(() => finishAloud(env, runId, flags.message));
  print(paint("good", `Squashed into ${shortCommit(commit)} on ${state.repository.branch}. Nothing was pushed.`));
  const { kind, problems, doubts } = verdictOf(state)!;
  if (kind !== "done")
    print(
      paint("warning", [`The verdict is: ${OUTCOME_LABELS[outcomeOf(state)]}`, ...problems, ...doubts].join("\n  ")),
    );
  print(paint("plain", `Text for the pull request: ${pullRequest}`), paint("muted", undo));
  return EXIT.done;
}

export async function rewindCommand(id: string, step: string, env: Env): Promise<number> {
  const { state, undo } = await uninterrupted(() => rewindRun(env, id, step));
  print(paint("good", `Rewound to before ${step}, at ${shortCommit(state.head)}.`), paint("muted", undo));
  print(`To redo the rest, with an amended --prompt-file if you like: archer --resume ${state.id}`);
  return EXIT.done;
}

export async function dropCommand(id: string, step: string, env: Env): Promise<number> {
  const { state, undo } = await uninterrupted(() => dropStep(env, id, step));
  print(paint("good", `Dropped ${step}. The branch is at ${shortCommit(state.head)}.`), paint("muted", undo));
  if (state.proof.checks.length > 0) print(`To run the checks on this tree: archer --resume ${state.id}`);
  return EXIT.done;
}

export async function dismissCommand(id: string, finding: string, reason: string, env: Env): Promise<number> {
  const state = await dismissFinding(env, id, finding, reason);
  print(paint("plain", `Dismissed ${finding}.`), "");
  printRun(state, env);
  return EXIT.done;
}

/** Ctrl+C, or closing the terminal, still reaches a hook or a signer that waits, and Archer lives to put the branch back. */
async function uninterrupted<T>(rewrite: () => Promise<T>): Promise<T> {
  const ignore = (): void => {};
  process.on("SIGINT", ignore).on("SIGHUP", ignore);
  try {
    return await rewrite();
  } finally {
    process.off("SIGINT", ignore).off("SIGHUP", ignore);
  }
}
