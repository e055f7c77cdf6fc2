import { existsSync } from "node:fs";
import { join, relative, resolve, sep } from "node:path";
import { commands, Range, Uri, window } from "vscode";
import { ArcherError, type RunState } from "../core/protocol/index.ts";
import { isInside } from "../core/system/files.ts";
import { showFailure } from "./failures.ts";
import type { Subject } from "./host.ts";
import { revisionUri } from "./review/revisions.ts";
import type { TrackedRun } from "./runs/runs.ts";
import { editorUri } from "./paths.ts";

/** Counted from 1, as in reports. */
export function lineRange(line = 1): Range {
  const index = Math.max(0, line - 1);
  return new Range(index, 0, index, 0);
}

/** Where a file that an agent names is, unless that is outside the repository. */
export function pathIn({ repository: { directory } }: RunState, file: string): string | undefined {
  const path = resolve(directory, file);
  return isInside(directory, path) ? path : undefined;
}

export async function inRunFolder({ engine, id }: TrackedRun, file = ""): Promise<Uri> {
  const { runFolder } = await import("../core/history.ts");
  return Uri.file(join(runFolder(engine.env, id), file));
}

export async function openFile({ run, file = "", line }: Subject): Promise<void> {
  const { state } = run;
  const path = pathIn(state, file);
  if (!path) throw new ArcherError("refused", `${file} is outside the run's repository.`);
  const uri = existsSync(path) ? editorUri(path) : await lastVersion(run, state, path);
  await commands.executeCommand("vscode.open", uri, { selection: line ? lineRange(line) : undefined });
}

/** The checkout may have moved on to another branch, and a worktree may be gone. */
async function lastVersion({ engine }: TrackedRun, state: RunState, absolute: string): Promise<Uri> {
  const path = relative(state.repository.directory, absolute).replaceAll(sep, "/");
  const { readFileAt } = await import("../core/history.ts");
  if (!(await readFileAt(engine.env, state, state.head, path)))
    throw new ArcherError("usage", `There is no file ${path} in the run's repository.`);
  return revisionUri({ run: state.id, commit: state.head, path });
}

export async function openCheckLog({ run, check }: Subject): Promise<void> {
  const log = run.state.proof.checks.find(({ command }) => command === check)?.last?.log;
  if (log) await commands.executeCommand("vscode.open", await inRunFolder(run, log));
}

export function openSession({ run, step = "" }: Subject): void {
  run.engine
    .use(async (archer) => run.engine.openTerminal(await archer.sessionInterface(run.state, step)).exited)
    .catch(showFailure);
}

export async function openWorktree({ run }: Subject): Promise<void> {
  await commands.executeCommand("vscode.openFolder", Uri.file(run.state.repository.directory), {
    forceNewWindow: true,
  });
}

export async function openRunFolder({ run }: Subject): Promise<void> {
  window.createTerminal({ name: run.id, cwd: await inRunFolder(run) }).show();
}
