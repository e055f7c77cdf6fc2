import { commands, Disposable } from "vscode";
import type { Action } from "../webview/actions.ts";
import { answer, rejectWithNote, setMode } from "./answers.ts";
import { requireTrust } from "./engine.ts";
import { showFailure } from "./failures.ts";
import type { Host, Subject } from "./host.ts";
import { openCheckLog, openFile, openRunFolder, openSession, openWorktree } from "./open.ts";
import { openChanges, openFileChange } from "./review/diffs.ts";
import { dismissFinding, fixFinding, requestChanges } from "./review/follow-up.ts";
import { approve, gateOf, pickReviewAction, startApp, takeOver } from "./review/gate.ts";
import { drop, finish, prune, revertHunkAtCursor, revertRow, rewind } from "./rewrite.ts";
import { checkSetup, findOpenCode, getStarted, installOpenCode, logIn, setOpenCodePath } from "./setup.ts";
import { runDemo } from "./start/demo.ts";
import { mend, resume, resumeWith } from "./start/resume.ts";
import { dryRun, runPrd } from "./start/run-prd.ts";
import { subjectOf } from "./subject.ts";

type RunCommand = (subject: Subject, host: Host) => unknown;

/** These get the run, or the part of it, that the user pointed at. From the palette they ask which run. */
const RUN_COMMANDS: Record<Action, RunCommand> & Record<string, RunCommand> = {
  showDashboard: ({ run }, { panels }) => panels.show("dashboard", run),
  openSummary: ({ run }, { panels }) => panels.show("report", run),
  openReport: ({ run, step }, { panels }) => panels.show("report", run, step ?? gateOf(run.state)?.reviewedStep),
  openChanges,
  openFileChange,
  openFile,
  openCheckLog,
  openSession,
  openWorktree,
  openRunFolder,
  stop: async ({ run }) =>
    run.live
      ? run.live.send({ type: "stop" })
      : (await import("../core/history.ts")).requestStop(run.engine.env, run.id),
  setMode,
  resume,
  resumeWith,
  mend,
  allowOnce: (subject) => answer(subject, "permission", { choice: "once" }),
  allowAlways: (subject) => answer(subject, "permission", { choice: "always" }),
  reject: (subject) => answer(subject, "permission", { choice: "reject" }),
  rejectWithNote,
  continueStep: (subject) => answer(subject, "recovery", { choice: "continue" }),
  commitStep: (subject) => answer(subject, "recovery", { choice: "commit" }),
  review: pickReviewAction,
  approve,
  abort: (subject) => answer(subject, "gate", { choice: "abort" }),
  takeOver,
  startApp,
  restartApp: startApp,
  requestChanges,
  // The same two without icons, which a diff's title bar shows as words.
  "review.approve": approve,
  "review.requestChanges": requestChanges,
  fixFinding,
  dismissFinding,
  finish,
  rewind,
  drop,
  revertFile: revertRow,
  revertHunk: revertRow,
};

const OTHER_COMMANDS: Record<string, (host: Host, argument: never) => unknown> = {
  runPrd,
  dryRun,
  runDemo,
  revertHunkAtCursor,
  prune,
  checkSetup,
  findOpenCode,
  installOpenCode,
  logIn,
  setOpenCodePath,
  showOutput: ({ log }) => log.show(),
  getStarted,
};

export function registerCommands(host: Host): Disposable {
  return Disposable.from(
    ...Object.entries(OTHER_COMMANDS).map(([name, run]) => register(name, (argument) => run(host, argument as never))),
    ...Object.entries(RUN_COMMANDS).map(([name, run]) =>
      register(name, async (argument) => {
        const subject = await subjectOf(host, name, argument);
        return subject && run(subject, host);
      }),
    ),
  );
}

export function register(name: string, run: (argument: unknown) => unknown): Disposable {
  return commands.registerCommand(`archer.${name}`, async (argument: unknown) => {
    try {
      requireTrust();
      await run(argument);
    } catch (error) {
      showFailure(error);
    }
  });
}
