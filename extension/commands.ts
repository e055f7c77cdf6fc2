import { commands, Disposable } from "vscode";
import type { Action } from "../webview/actions.ts";
import { answer, rejectWithNote, setMode } from "./answers.ts";
import { requireTrust } from "./engine.ts";
import { showFailure } from "./failures.ts";
import type { Host, Subject } from "./host.ts";
import { openCheckLog, openFile, openRunFolder, openSession, openWorktree } from "./open.ts";
import { openChanges, openFileChange } from "./review/diffs.ts";
import { dismissFinding, fixFinding, requestChanges } from "./review/follow-up.ts";
import { abort, approve, pickReviewAction, reviewedStep, startApp, takeOver } from "./review/gate.ts";
import { drop, finish, prune, revertFile, revertHunk, rewind } from "./rewrite.ts";
import { checkSetup, findOpenCode, getStarted, installOpenCode, logIn, setOpenCodePath } from "./setup.ts";
import { runDemo } from "./start/demo.ts";
import { mend, resume, resumeWith } from "./start/resume.ts";
import { runPrd } from "./start/run-prd.ts";
import { subjectOf } from "./subject.ts";

type RunCommand = (subject: Subject, host: Host) => unknown;

/** These get the run, or the part of it, that the user pointed at. From the palette they ask which run. */
const RUN_COMMANDS: Record<Action, RunCommand> & Record<string, RunCommand> = {
  showDashboard: ({ run }, { panels }) => panels.show("dashboard", run),
  openSummary: ({ run }, { panels }) => panels.show("report", run),
  openReport: (subject, { panels }) => panels.show("report", subject.run, subject.step ?? reviewedStep(subject)),
  openChanges,
  openFileChange,
  openFile,
  openCheckLog,
  openSession,
  openWorktree,
  openRunFolder,
  stop: ({ run }) => run.live?.send({ type: "stop" }),
  setMode,
  resume,
  resumeWith,
  mend,
  allowOnce: (subject) => answer(subject, { choice: "once" }),
  allowAlways: (subject) => answer(subject, { choice: "always" }),
  reject: (subject) => answer(subject, { choice: "reject" }),
  rejectWithNote,
  continueStep: (subject) => answer(subject, { choice: "continue" }),
  commitStep: (subject) => answer(subject, { choice: "commit" }),
  review: pickReviewAction,
  approve,
  abort,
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
  revertFile,
};

const OTHER_COMMANDS: Record<string, (host: Host, argument: never) => unknown> = {
  runPrd,
  runDemo,
  revertHunk,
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
