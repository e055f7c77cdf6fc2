import { open } from "node:fs/promises";
import { join } from "node:path";
import { runHook, stagedPaths, takeSnapshot, withOwnIndex } from "../../git/index.ts";
import type { Output } from "../../prompts/index.ts";
import { excerptOf } from "../../proof/index.ts";
import { ArcherError, listSome } from "../../protocol/index.ts";
import { stepOf, type RunContext, type Workspace } from "../context.ts";
import { claim } from "./authorship.ts";

const LINES_SHOWN = 15;

/** Runs the hook with that tree staged. Resolves to its output if it objects. */
export async function runPreCommit(
  run: RunContext,
  step: string,
  workspace: Workspace,
  { hook, tree }: { hook: string; tree: string },
): Promise<Output | undefined> {
  const { recorder, files } = run;
  const { git, gitDir } = workspace;
  recorder.emit({ type: "step.activity", step, activity: { kind: "committing", detail: "the pre-commit hook" } });
  await workspace.provisioned;
  const logFile = files.log(`${step}.${stepOf(run, step).attempt}.pre-commit.log`);
  const timeout = AbortSignal.timeout(recorder.state.plan.settings.checkTimeoutMs);
  const signal = AbortSignal.any([run.signal, timeout]);
  const before = await takeSnapshot(git);
  const log = await open(logFile, "w");
  const passed = await withOwnIndex(
    git,
    { folder: files.scratch, tree, original: join(gitDir, "index") },
    async (env) => {
      // Outside the process tree of the run's other git calls, or after a kill it would be interrupted twice.
      const result = await runHook(run.origin.git.at(workspace.root), {
        hook,
        index: env.GIT_INDEX_FILE,
        logFd: log.fd,
        signal,
      });
      // What the hook made and staged belongs to the commit. What the user had changed before does not.
      claim(
        run,
        step,
        (await stagedPaths(git, env, tree)).filter((path) => !Object.hasOwn(before, path)),
      );
      return result;
    },
  ).finally(() => log.close());

  if (signal.aborted) {
    const after = await takeSnapshot(git);
    const gone = Object.keys(before).filter((path) => !Object.hasOwn(after, path));
    const text = `The hook was ended before it put back the changes to ${listSome(gone)}. ${logFile} or \`git stash list\` says where it keeps them.`;
    if (gone.length > 0) recorder.emit({ type: "notice", step, tone: "bad", text });
  }
  run.signal.throwIfAborted();
  if (passed) return undefined;
  const excerpt = await excerptOf(logFile);
  return { command: hook, logFile, excerpt: timeout.aborted ? `${excerpt}\n(It was ended at its timeout.)` : excerpt };
}

export function hookRefusal({ command, excerpt }: Output): ArcherError {
  const lastLines = excerpt.trimEnd().split("\n").slice(-LINES_SHOWN).join("\n");
  const message = `The pre-commit hook ${command} refuses the change, which is kept uncommitted.\n${lastLines}`;
  return new ArcherError("hook", message.trim(), {
    cure: "Mend what it names and resume, or resume with --no-verify.",
  });
}
