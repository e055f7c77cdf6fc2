import {
  isResumable,
  verdictOf,
  type Finding,
  type Question,
  type RunState,
  type RunSummary,
  type StepState,
} from "../core/protocol/index.ts";

/** What can be done to a run or a part of it. Each is the editor command `archer.<name>`. */
export const ACTIONS = {
  stop: { label: "Stop", icon: "debug-stop" },
  setMode: { label: "Change the Permission Mode…", icon: "shield" },
  resume: { label: "Resume", icon: "debug-continue" },
  resumeWith: { label: "Resume With…", icon: "settings-gear" },
  mend: { label: "Resolve…", icon: "tools" },
  finish: { label: "Finish…", icon: "git-merge" },
  requestChanges: { label: "Request Changes…", icon: "request-changes" },
  openChanges: { label: "Open Changes", icon: "diff-multiple" },
  openFileChange: { label: "Open Changes", icon: "git-compare" },
  openFile: { label: "Open File", icon: "go-to-file" },
  openSummary: { label: "Summary", icon: "book" },
  openReport: { label: "Report", icon: "book" },
  openSession: { label: "Open Session", icon: "terminal" },
  openWorktree: { label: "Open Worktree", icon: "empty-window" },
  openCheckLog: { label: "Open Output", icon: "output" },
  rewind: { label: "Rewind…", icon: "debug-step-back" },
  drop: { label: "Drop…", icon: "trash" },
  approve: { label: "Approve", icon: "check" },
  abort: { label: "Abort", icon: "circle-slash" },
  takeOver: { label: "Take Over", icon: "terminal" },
  startApp: { label: "Start App", icon: "play" },
  restartApp: { label: "Restart App", icon: "debug-restart" },
  allowOnce: { label: "Allow Once", icon: "check" },
  allowAlways: { label: "Always Allow", icon: "check-all" },
  reject: { label: "Reject", icon: "close" },
  continueStep: { label: "Continue Step", icon: "debug-continue" },
  commitStep: { label: "Commit and Move On", icon: "git-commit" },
  fixFinding: { label: "Fix", icon: "wand" },
  dismissFinding: { label: "Dismiss…", icon: "circle-slash" },
} as const;

export type Action = keyof typeof ACTIONS;

type Run = Pick<RunState | RunSummary, "status" | "repository"> & { squashed?: string };

function offered(conditions: Partial<Record<Action, unknown>>): Action[] {
  return (Object.keys(conditions) as Action[]).filter((action) => conditions[action]);
}

export function isInWorktree({ repository }: Run): boolean {
  return repository.directory !== repository.root;
}

export function runActions(run: Run, live: boolean): Action[] {
  const isOpenToChange = run.status === "completed" && !run.squashed;
  return offered({
    stop: run.status === "running",
    setMode: live,
    resume: isResumable(run),
    resumeWith: isResumable(run),
    finish: isOpenToChange,
    requestChanges: isOpenToChange,
    openChanges: true,
    openSummary: run.status !== "running",
    openWorktree: isInWorktree(run),
  });
}

export function stepActions(run: Run, step: StepState, live: boolean): Action[] {
  const canRewrite = run.status !== "running" && !run.squashed;
  return offered({
    openChanges: step.commits.length > 0,
    openReport: step.hasReport,
    openSession: step.session && (live || step.status !== "running"),
    rewind: canRewrite && step.status !== "pending" && step.status !== "dropped",
    drop: canRewrite && step.commits.length > 0,
  });
}

export function questionActions(state: RunState, question: Question, live: boolean): Action[] {
  if (!live) return [];
  if (question.kind === "recovery") return ["continueStep", "commitStep"];
  if (question.kind === "permission")
    return offered({ allowOnce: true, allowAlways: question.patterns.length > 0, reject: true });
  const hasApp = state.plan.settings.appRunCommand;
  return offered({
    approve: true,
    requestChanges: question.reviewedStep,
    openChanges: true,
    openReport: question.reviewedStep,
    takeOver: true,
    startApp: hasApp && state.app === "stopped",
    restartApp: hasApp && state.app !== "stopped",
    abort: true,
  });
}

export function verdictActions(state: RunState): Action[] {
  return offered({ mend: state.problem, fixFinding: verdictOf(state)?.problems.length && !state.squashed });
}

export function findingActions(run: Run, finding: Finding, live: boolean): Action[] {
  if (finding.status !== "open") return [];
  return offered({
    fixFinding: run.status === "completed" && !run.squashed,
    dismissFinding: live || run.status !== "running",
  });
}
