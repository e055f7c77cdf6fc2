import { existsSync } from "node:fs";
import { readFile, realpath, rm, stat, utimes } from "node:fs/promises";
import { basename, dirname, join, relative, sep } from "node:path";
import {
  changedAt,
  changedSince,
  stampOf,
  takeSnapshot,
  type Checkout,
  type DirtyFile,
  type Snapshot,
} from "../../git/index.ts";
import { ifExists, isInside } from "../../system/files.ts";
import { lastKillFile } from "../../system/home.ts";
import { oneAtATime } from "../../system/one-at-a-time.ts";
import { replaceFile } from "../../system/replace-file.ts";
import { stepOf, type RunContext, type RunRecord, type Workspace } from "../context.ts";

const HEARTBEAT_MS = 1000;
/** The longest that a command can outlive the last heartbeat of an Archer that was killed. */
const AFTERLIFE_MS = HEARTBEAT_MS + 2000;

/**
 * Tells a step's files from the user's: those that its tools write, and those that change while one of its
 * commands runs. Both are on disk before the tool starts, so that a kill loses track of neither.
 */
export class Authorship {
  private readonly run: RunContext;
  private readonly step: string;
  private readonly workspace: Workspace;
  private readonly commands = new Set<string>();
  /** By call: the files that only this write has claimed, each with its stamp from before. */
  private readonly writes = new Map<string, [file: string, stamp: string][]>();
  private readonly inTurn = oneAtATime();
  private heartbeat?: NodeJS.Timeout;

  constructor(run: RunContext, step: string, workspace: Workspace) {
    this.run = run;
    this.step = step;
    this.workspace = workspace;
  }

  async beforeWrite(call: string, files: string[]): Promise<void> {
    await this.inTurn(async () => {
      const fresh = claim(this.run, this.step, files);
      // Another write to the same file may be the one that succeeds.
      for (const [other, claims] of this.writes)
        this.writes.set(
          other,
          claims.filter(([file]) => !files.includes(file)),
        );
      this.writes.set(
        call,
        fresh.map((file) => [file, this.stamp(file)]),
      );
    });
  }

  beforeCommand(call: string): Promise<void> {
    return this.inTurn(async () => {
      if (this.commands.add(call).size > 1) return;
      await beginWatch(this.run, this.step, this.workspace);
      const file = this.run.files.snapshot(this.step);
      this.heartbeat ??= setInterval(() => void utimes(file, new Date(), new Date()).catch(() => {}), HEARTBEAT_MS);
    });
  }

  afterTool(call: string, failed: boolean): Promise<void> {
    return this.inTurn(async () => {
      const untouched = failed
        ? (this.writes.get(call) ?? []).filter(([file, stamp]) => this.stamp(file) === stamp)
        : [];
      this.writes.delete(call);
      if (untouched.length > 0)
        this.run.recorder.emit({ type: "step.writeFailed", step: this.step, files: untouched.map(([file]) => file) });
      if (this.commands.delete(call) && this.commands.size === 0) await this.stopWatching();
    });
  }

  /** For the end of a turn, when nothing of it runs any more. */
  settle(): Promise<void> {
    return this.inTurn(() => {
      this.commands.clear();
      return this.stopWatching();
    });
  }

  private stopWatching(): Promise<void> {
    clearInterval(this.heartbeat);
    this.heartbeat = undefined;
    return endWatch(this.run, this.step, this.workspace);
  }

  private stamp(file: string): string {
    return stampOf(join(this.workspace.root, file));
  }
}

/** From here on, whatever changes is the step's. A watch that is open already goes on. */
export async function beginWatch({ files }: RunContext, step: string, { git }: Workspace): Promise<void> {
  if (existsSync(files.snapshot(step))) return;
  replaceFile(files.snapshot(step), JSON.stringify(await takeSnapshot(git)));
}

export async function endWatch(run: RunRecord, step: string, { git }: Checkout, until = Infinity): Promise<void> {
  const stored = await ifExists(readFile(run.files.snapshot(step), "utf8"));
  if (stored === undefined) return;
  const changed = await changedSince(git, JSON.parse(stored) as Snapshot);
  const { uncommitted } = run.recorder.state;
  const late = new Set(until === Infinity ? [] : changedAfter(git.directory, changed, until));
  const own = changed.filter((file) => !late.has(file) && !(file.isNew && uncommitted[file.path] === "check"));
  claim(
    run,
    step,
    own.map(({ path }) => path),
  );
  if (!run.recorder.broken.aborted) await rm(run.files.snapshot(step));
}

/** A deletion has only its folder's time, which says nothing where a file beside it changed later too. */
function changedAfter(root: string, files: DirtyFile[], time: number): DirtyFile[] {
  const late = files.filter(({ path }) => changedAt(join(root, path)) > time);
  const busyFolders = new Set(late.filter(({ isDeleted }) => !isDeleted).map(({ path }) => dirname(path)));
  return late.filter(({ path, isDeleted }) => !isDeleted || !busyFolders.has(dirname(path)));
}

/** Ends the watch of a command that a kill cut short. What changed after the command's end is the user's. */
export async function endAbandonedWatch(run: RunRecord, step: string, checkout: Checkout): Promise<void> {
  const lastBeat = (await ifExists(stat(run.files.snapshot(step))))?.mtimeMs;
  if (lastBeat === undefined) return;
  const lastKill = (await ifExists(stat(lastKillFile(checkout.git.env))))?.mtimeMs ?? 0;
  await endWatch(run, step, checkout, Math.min(lastBeat + AFTERLIFE_MS, lastKill >= lastBeat ? lastKill : Infinity));
}

/** Returns those of the files that were not the step's yet. */
export function claim(run: RunRecord, step: string, files: string[]): string[] {
  const known = new Set(stepOf(run, step).written);
  const fresh = files.filter((file) => !known.has(file));
  if (fresh.length > 0) run.recorder.emit({ type: "step.wrote", step, files: fresh });
  return fresh;
}

/** As git names them, with links followed. Paths outside the workspace are left out. */
export async function repositoryPaths({ root }: Workspace, paths: string[]): Promise<string[]> {
  // Deleting or moving a link changes the link, and writing to it changes its target.
  const links = paths.map(async (path) => join(await resolved(dirname(path)), basename(path)));
  const real = await Promise.all([...paths.map(resolved), ...links]);
  return [...new Set(real)]
    .filter((path) => isInside(root, path))
    .map((path) => relative(root, path).replaceAll(sep, "/"));
}

async function resolved(path: string): Promise<string> {
  return (
    (await ifExists(realpath(path))) ??
    (dirname(path) === path ? path : join(await resolved(dirname(path)), basename(path)))
  );
}
