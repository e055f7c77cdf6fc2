import { existsSync } from "node:fs";
import { cp } from "node:fs/promises";
import { join } from "node:path";
import { dirtyFiles, hiddenChanges, type DirtyFile } from "../git/index.ts";
import { ArcherError, listSome, type UncommittedReason } from "../protocol/index.ts";
import { hasSecretName } from "../system/secret-names.ts";
import type { RunContext, Workspace } from "./context.ts";

/** Names what a step's commit leaves out. `dirty` is all that differs from HEAD, and `written` is what the step wrote. */
export async function noteLeftOut(
  run: RunContext,
  step: string,
  workspace: Workspace,
  dirty: DirtyFile[],
  written: ReadonlySet<string>,
): Promise<void> {
  const listed = new Set(dirty.map(({ path }) => path));
  const repositories = dirty.filter(({ isRepository }) => isRepository).map(({ path }) => path);
  const repositoryOf = (file: string): string | undefined =>
    repositories.find((folder) => `${file}/`.startsWith(`${folder}/`));
  const edited = [...new Set([...written].flatMap((file) => repositoryOf(file) ?? []))];
  const hidden = await hiddenChanges(
    workspace.git,
    [...written].filter((file) => !listed.has(file) && !repositoryOf(file)),
  );
  // Ignoring a secret is what the user is told to do.
  note(
    run,
    "ignored",
    hidden.filter((file) => !hasSecretName(file)),
  );
  if (!workspace.branch) return rescue(run, step, workspace, { hidden, repositories: edited });
  note(run, "submodule", edited);
  noteUsersFiles(run, dirty);
}

/** The last word on what stays uncommitted. It also refreshes the index, which the commits left without the files' times. */
export async function settleUncommitted(run: RunContext): Promise<void> {
  const { recorder, workspace, files } = run;
  noteUsersFiles(run, await dirtyFiles(workspace.git, { refresh: true }));
  const { uncommitted } = recorder.state;
  const ignored = Object.keys(uncommitted).filter((file) => uncommitted[file] === "ignored");
  const hidden = new Set(await hiddenChanges(workspace.git, ignored));
  const isOnlyRescued = (file: string): boolean =>
    existsSync(files.rescued(file)) && !existsSync(join(workspace.root, file));
  settle(
    run,
    ignored.filter((file) => !hidden.has(file) && !isOnlyRescued(file)),
  );
}

function noteUsersFiles(run: RunContext, dirty: DirtyFile[]): void {
  const { uncommitted, steps } = run.recorder.state;
  const pending = new Set(steps.flatMap(({ written }) => written));
  const paths = new Set(dirty.map(({ path }) => path));
  const isNamed = (path: string): boolean => Object.hasOwn(uncommitted, path) && uncommitted[path] !== "ignored";
  note(
    run,
    "user",
    [...paths].filter((path) => !isNamed(path) && !pending.has(path)),
  );
  settle(
    run,
    Object.keys(uncommitted).filter((path) => isNamed(path) && !paths.has(path)),
  );
}

/** A parallel step's worktree is deleted in the end, so nothing of the step's may stay behind in it. */
async function rescue(
  { recorder, files }: RunContext,
  step: string,
  { root }: Workspace,
  { hidden, repositories }: { hidden: string[]; repositories: string[] },
): Promise<void> {
  if (repositories.length > 0) {
    throw new ArcherError(
      "git",
      `${repositories[0]} is a git repository of its own, so it cannot be committed. It is kept in ${root}.`,
      { cure: "Move it elsewhere, then resume." },
    );
  }
  if (hidden.length === 0) return;
  await Promise.all(hidden.map((file) => cp(join(root, file), files.rescued(file))));
  recorder.emit({ type: "notice", step, tone: "warning", text: `Kept in ${files.rescued("")}: ${listSome(hidden)}` });
}

function note({ recorder }: RunContext, reason: UncommittedReason, paths: string[]): void {
  const files = paths.filter((path) => recorder.state.uncommitted[path] !== reason);
  if (files.length > 0) recorder.emit({ type: "files.uncommitted", reason, files });
}

function settle({ recorder }: RunContext, files: string[]): void {
  if (files.length > 0) recorder.emit({ type: "files.settled", files });
}
