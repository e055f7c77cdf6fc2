import { open } from "node:fs/promises";
import {
  changedSince,
  dirtyFiles,
  findPreCommitHook,
  positionOn,
  runHook,
  stagedPaths,
  stageFiles,
  takeSnapshot,
  withOwnIndex,
  type DirtyFile,
  type Position,
} from "../../git/index.ts";
import type { Output } from "../../prompts/index.ts";
import { excerptOf } from "../../proof/index.ts";
import { ArcherError } from "../../protocol/index.ts";
import { stepOf, type RunContext, type Workspace } from "../context.ts";
import { refuseSecrets } from "../secrets.ts";
import { noteUncommitted } from "../uncommitted.ts";
import { claim } from "./authorship.ts";

/** A hook that reformats and then objects gets this many runs on what it made. */
const HOOK_RUNS = 3;

/** A step's work as a git tree, scanned for secrets and not yet on the branch. */
export interface StagedWork {
  position: Position;
  tree: string;
  /** What else differs from HEAD. */
  others: DirtyFile[];
  /** What the pre-commit hook said, if it objects. */
  hookOutput?: Output;
}

export async function stageWork(run: RunContext, step: string, workspace: Workspace): Promise<StagedWork> {
  const hook = run.recorder.state.plan.settings.verify ? findPreCommitHook(run.origin) : undefined;
  let work = await stage(run, step, workspace);
  for (let runs = 1; hook && work.tree !== work.position.tree; runs++) {
    const hookOutput = await runPreCommit(run, step, workspace, hook, work);
    const before = work.tree;
    work = await stage(run, step, workspace);
    if (!hookOutput) break;
    if (work.tree === before || runs === HOOK_RUNS) return { ...work, hookOutput };
  }
  return work;
}

export function hookRefusal({ command, excerpt }: Output): ArcherError {
  const lastLines = excerpt.trimEnd().split("\n").slice(-15).join("\n");
  return new ArcherError(
    "hook",
    `The pre-commit hook ${command} refuses the change, which is kept uncommitted.\n${lastLines}`.trim(),
    {
      cure: "Mend what it names and resume, or resume with --no-verify.",
    },
  );
}

async function stage(run: RunContext, step: string, workspace: Workspace): Promise<StagedWork> {
  const { git } = workspace;
  const position = await positionOn(workspace, workspace.branch);
  const written = new Set(stepOf(run, step).written);
  const listing = dirtyFiles(git);
  void listing.catch(() => {});
  const isOwn = ({ path, isRepository }: DirtyFile): boolean => written.has(path) && !isRepository;
  const tree =
    written.size === 0
      ? position.tree
      : await withOwnIndex(git, run.files.scratch, position.commit, async (index) => {
          const own = (await listing).filter(isOwn);
          await refuseSecrets(git, own, run.recorder.state.plan.settings.acceptSecrets);
          return stageFiles(
            git,
            index,
            own.map(({ path }) => path),
          );
        });
  const others = (await listing).filter((file) => !isOwn(file));
  if (workspace.branch) noteUncommitted(run, others, written);
  else refuseUnmergeable(others, written, workspace);
  return { position, tree, others };
}

/** A parallel step's worktree is deleted in the end, so nothing of the step's may stay behind in it. */
function refuseUnmergeable(others: DirtyFile[], written: Set<string>, { root }: Workspace): void {
  const nested = others.find(({ path, isRepository }) => isRepository && written.has(path));
  if (!nested) return;
  throw new ArcherError(
    "git",
    `${nested.path} is a git repository of its own, so it cannot be committed. It is kept in ${root}.`,
    {
      cure: "Move it elsewhere, then resume.",
    },
  );
}

async function runPreCommit(
  run: RunContext,
  step: string,
  workspace: Workspace,
  hook: string,
  work: StagedWork,
): Promise<Output | undefined> {
  const { git } = workspace;
  const { attempt } = stepOf(run, step);
  run.recorder.emit({ type: "step.activity", step, activity: { kind: "committing", detail: "the pre-commit hook" } });
  await workspace.provisioned;
  const logFile = run.files.log(`${step}.${attempt}.pre-commit.log`);
  const timeout = AbortSignal.timeout(run.recorder.state.plan.settings.checkTimeoutMs);
  const before = await takeSnapshot(git);
  const log = await open(logFile, "w");
  try {
    const passed = await withOwnIndex(git, run.files.scratch, work.tree, async (env) => {
      const signal = AbortSignal.any([run.signal, timeout]);
      const result = await runHook(workspace, { hook, index: env.GIT_INDEX_FILE, logFd: log.fd, signal });
      // A file that the hook made and staged belongs to the commit. One that the user had changed before does not.
      const staged = new Set(await stagedPaths(git, env, work.tree));
      const made = (await changedSince(git, before)).filter(
        ({ path, isNew }) => !(path in before) && (!isNew || staged.has(path)),
      );
      claim(
        run,
        step,
        made.map(({ path }) => path),
      );
      return result;
    });
    run.signal.throwIfAborted();
    if (passed) return undefined;
    const excerpt = await excerptOf(logFile);
    return {
      command: hook,
      logFile,
      excerpt: timeout.aborted ? `${excerpt}\n(It was ended at its timeout.)` : excerpt,
    };
  } finally {
    await log.close();
  }
}
