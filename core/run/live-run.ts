import { setMaxListeners } from "node:events";
import { setImmediate as nextTurn } from "node:timers/promises";
import { Git } from "../git/index.ts";
import {
  NEXT_MODE,
  problemOf,
  reduce,
  verdictOf,
  type RunCommand,
  type RunEvent,
  type RunState,
} from "../protocol/index.ts";
import { onStopRequest, type RunListener } from "../runs/index.ts";
import { trackTree } from "../system/process-tree.ts";
import type { RunContext } from "./context.ts";
import { App } from "./gate/app.ts";
import { writeOutputs } from "./outputs.ts";
import { copyUntracked, provision } from "./parallel/provision.ts";
import { StepWorktrees } from "./parallel/step-worktrees.ts";
import { Questions } from "./questions.ts";
import { runSteps } from "./schedule.ts";
import { ChangeSoFar } from "./step/change-so-far.ts";
import { settleUncommitted } from "./uncommitted.ts";

const MODE_DELAY_MS = 2000;
const INTERRUPTED = new Error("The run was stopped.");

/** What a host holds of a run. */
export interface Run {
  /** Always the latest. */
  readonly state: RunState;
  /** Who subscribes as soon as they have the run misses no event. */
  subscribe(listener: RunListener): () => void;
  send(command: RunCommand): void;
  /** Never rejects. */
  readonly ended: Promise<RunState>;
}

export interface RunSetup extends Omit<RunContext, "questions" | "changeSoFar" | "signal" | "halt" | "inBackground"> {
  /** Whether gates wait for the user, or are skipped. */
  gates: boolean;
  /** The event with which this process took the run on. It is in the state already. */
  firstEvent: RunEvent;
  /** Comes before the first step. */
  begin(run: RunContext): Promise<void> | void;
  unlock(): void;
}

export class LiveRun implements Run {
  readonly ended: Promise<RunState>;
  private readonly context: RunContext;
  private readonly app: App;
  private readonly ending = new AbortController();
  private readonly background = new Set<Promise<void>>();
  /** git, with the filters and hooks that it starts. */
  private readonly gitProcesses: ReturnType<typeof trackTree>;
  private modeTimer?: NodeJS.Timeout;

  constructor(setup: RunSetup) {
    const { recorder, workspace } = setup;
    const signal = AbortSignal.any([this.ending.signal, recorder.broken]);
    // Every git call of parallel steps listens to it.
    setMaxListeners(0, signal);
    this.gitProcesses = trackTree(setup.env, "SIGINT");
    const git = new Git(workspace.root, { ...workspace.git.env, ...this.gitProcesses.env }, signal);
    this.context = {
      ...setup,
      workspace: { ...workspace, git },
      questions: new Questions(recorder),
      changeSoFar: new ChangeSoFar(recorder.state.repository.base),
      signal,
      halt: (error = INTERRUPTED) => this.ending.abort(error),
      inBackground: (work) => this.track(work),
    };
    this.app = new App(this.context);
    this.ended = this.drive(setup);
  }

  get state(): RunState {
    return this.context.recorder.state;
  }

  subscribe(listener: RunListener): () => void {
    return this.context.recorder.subscribe(listener);
  }

  send(command: RunCommand): void {
    const { recorder, questions } = this.context;
    if (this.state.status !== "running") return;
    switch (command.type) {
      case "answer":
        return questions.answer(command.question, command.answer);
      case "setMode":
        clearTimeout(this.modeTimer);
        return recorder.emit({ type: "mode.changed", mode: command.mode });
      case "cycleMode": {
        const mode = NEXT_MODE[this.state.nextMode ?? this.state.mode];
        clearTimeout(this.modeTimer);
        this.modeTimer = setTimeout(() => this.send({ type: "setMode", mode }), MODE_DELAY_MS).unref();
        return recorder.emit({ type: "mode.announced", mode });
      }
      case "startApp":
        return this.app.start();
      case "holdApp":
        return this.app.hold();
      case "dismissFinding":
        return recorder.emit({ type: "finding.dismissed", finding: command.finding, reason: command.reason });
      case "stop":
        return this.context.halt();
    }
  }

  private async drive(setup: RunSetup): Promise<RunState> {
    const run = this.context;
    const { recorder, workspace, origin, signal } = run;
    const worktrees = new StepWorktrees(run);
    const endStopWatch = onStopRequest(run.files, () => run.halt());
    // The host subscribes in between.
    await nextTurn();
    try {
      recorder.announce(setup.firstEvent);
      if (workspace.root !== origin.root) {
        await copyUntracked(run, origin, workspace);
        workspace.provisioned = run.inBackground(provision(run, { from: origin, to: workspace, signal }));
      }
      await setup.begin(run);
      void run.inBackground(worktrees.prefetch());
      const isNew = setup.firstEvent.type === "run.started";
      await runSteps(run, { app: this.app, worktrees, gates: setup.gates, isNew });
    } catch (error) {
      run.halt(error);
    }
    endStopWatch();
    worktrees.close();
    void run.inBackground(workspace.checked.then(() => settleUncommitted(run)));
    while (this.background.size > 0) await Promise.all(this.background);
    await this.gitProcesses.end();
    await this.recordEnd();
    try {
      recorder.close();
    } finally {
      setup.unlock();
    }
    return this.state;
  }

  private async recordEnd(): Promise<void> {
    const { recorder, files, signal } = this.context;
    const reason: unknown = signal.reason;
    const status = !signal.aborted ? "completed" : reason === INTERRUPTED ? "interrupted" : "failed";
    const problem = status === "failed" ? problemOf(reason) : undefined;
    const event = { type: "run.ended", status, problem } as const;
    try {
      // First, so that whoever sees the end finds the summary.
      const final = reduce(this.state, { ...event, at: Date.now() });
      await writeOutputs(files, final);
      recorder.emit({ ...event, verdict: verdictOf(final) });
    } catch (error) {
      recorder.emit(status === "completed" ? { ...event, status: "failed", problem: problemOf(error) } : event);
    }
  }

  private track(work: Promise<unknown>): Promise<void> {
    const tracked = work.then(
      () => {},
      (error: unknown) => this.context.halt(error),
    );
    this.background.add(tracked);
    return tracked.finally(() => this.background.delete(tracked));
  }
}
