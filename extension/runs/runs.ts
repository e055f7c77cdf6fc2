import { EventEmitter, workspace, type Disposable } from "vscode";
import type { Run } from "../../core/index.ts";
import { summarize, type RunState, type RunSummary } from "../../core/protocol/index.ts";
import type { Engine } from "../engine.ts";
import type { Log } from "../log.ts";
import { HistoryScan } from "./history-scan.ts";
import { workspaceTest } from "../paths.ts";

/** However many events come, the views hear of them at most this often. */
const UPDATE_MS = 120;

export interface TrackedRun {
  readonly id: string;
  /** A demo has an engine, and a run folder, of its own. */
  readonly engine: Engine;
  summary: RunSummary;
  /** Read from the journal when a view first needs it. */
  state?: RunState;
  /** Set while this window drives the run. */
  live?: Run;
  isInWorkspace: boolean;
  /** It has been live since this window opened. */
  isRecent?: boolean;
  unfollow?: () => void;
}

export type LoadedRun = TrackedRun & { state: RunState };

/** Every run that the views show: this window's own, those that other processes drive, and the history. */
export class Runs {
  private readonly runs = new Map<string, TrackedRun>();
  private readonly changed = new Set<TrackedRun>();
  private readonly changes = new EventEmitter<TrackedRun[]>();
  private readonly attachments = new EventEmitter<LoadedRun>();
  private readonly history: HistoryScan;
  private readonly folderListener: Disposable;
  private belongsHere = workspaceTest();
  private timer?: NodeJS.Timeout;

  readonly onDidChange = this.changes.event;
  /** This window has started or resumed a run. */
  readonly onDidAttach = this.attachments.event;

  constructor(
    private readonly engine: Engine,
    private readonly log: Log,
  ) {
    this.history = new HistoryScan(engine.env, (id, summary) => this.found(id, summary));
    this.folderListener = workspace.onDidChangeWorkspaceFolders(() => {
      this.belongsHere = workspaceTest();
      for (const run of this.runs.values())
        this.touch(run, { isInWorkspace: this.belongsHere(run.summary.repository) });
    });
  }

  get(id: string): TrackedRun | undefined {
    return this.runs.get(id);
  }

  /** Newest first. */
  all(): TrackedRun[] {
    return [...this.runs.values()].sort(byStart);
  }

  /** What is going on or was done last in each checkout and worktree. The rest is history. */
  current(): TrackedRun[] {
    const isRunning = ({ summary }: TrackedRun): number => Number(summary.status === "running");
    const candidates = [...this.runs.values()]
      .filter(({ isInWorkspace, isRecent }) => isInWorkspace || isRecent)
      .sort((a, b) => isRunning(b) - isRunning(a) || b.summary.updatedAt - a.summary.updatedAt)
      .filter(({ isRecent }, index) => isRecent || index === 0);
    const directoryOf = ({ summary }: TrackedRun): string => summary.repository.directory;
    return candidates
      .filter((run) => run === candidates.find((other) => directoryOf(other) === directoryOf(run)))
      .sort(byStart);
  }

  /** Takes in what other processes have done. */
  refresh(): Promise<void> {
    return this.history.scan();
  }

  async load(id: string): Promise<LoadedRun> {
    const known = this.runs.get(id);
    if (known?.state) return known as LoadedRun;
    const { loadRun } = await import("../../core/history.ts");
    const state = await loadRun(this.engine.env, id);
    const run = this.runs.get(id) ?? this.add(summarize(state), this.engine);
    if (!run.state) this.update(run, state);
    await this.follow(run);
    return run as LoadedRun;
  }

  update(run: TrackedRun, state: RunState): void {
    this.touch(run, { state, summary: summarize(state) });
  }

  attach(engine: Engine, live: Run): LoadedRun {
    const run = this.runs.get(live.state.id) ?? this.add(summarize(live.state), engine);
    run.unfollow?.();
    this.touch(run, { live, state: live.state, summary: summarize(live.state), isRecent: true, unfollow: undefined });
    const unsubscribe = live.subscribe((_, state) => {
      const line = state.feed.at(-1);
      if (line?.sequence === state.sequence) this.log.writeFeed(run.id, line);
      this.touch(run, { state });
    });
    void engine.use(async () => {
      const state = await live.ended;
      unsubscribe();
      this.touch(run, { live: undefined, state, summary: summarize(state) });
    });
    this.attachments.fire(run as LoadedRun);
    return run as LoadedRun;
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.folderListener.dispose();
    this.changes.dispose();
    for (const run of this.runs.values()) run.unfollow?.();
  }

  private add(summary: RunSummary, engine: Engine): TrackedRun {
    const run = { id: summary.id, engine, summary, isInWorkspace: this.belongsHere(summary.repository) };
    this.runs.set(run.id, run);
    return run;
  }

  private async found(id: string, summary: RunSummary | undefined): Promise<void> {
    const run = this.runs.get(id) ?? (summary && this.add(summary, this.engine));
    if (!run || run.live) return;
    if (!summary) {
      run.unfollow?.();
      this.runs.delete(id);
      return this.touch(run, {});
    }
    if (run.unfollow) return;
    this.touch(run, { summary });
    if (run.state && summary.status !== "running") {
      const { loadRun } = await import("../../core/history.ts");
      const state = await loadRun(this.engine.env, id);
      if (!run.live && state.sequence >= run.state.sequence) this.update(run, state);
    }
    await this.follow(run);
  }

  private async follow(run: TrackedRun): Promise<void> {
    const { followRun } = await import("../../core/history.ts");
    if (run.summary.status !== "running" || run.live || run.unfollow) return;
    run.isRecent ||= run.isInWorkspace;
    run.unfollow = followRun(this.engine.env, run.id, (state) => this.update(run, state));
  }

  private touch(run: TrackedRun, change: Partial<TrackedRun>): void {
    this.changed.add(Object.assign(run, change));
    this.timer ??= setTimeout(() => this.announce(), UPDATE_MS);
  }

  private announce(): void {
    const changed = [...this.changed];
    this.changed.clear();
    this.timer = undefined;
    for (const run of changed) {
      if (run.live) run.summary = summarize(run.live.state);
      if (run.summary.status === "running") continue;
      run.unfollow?.();
      run.unfollow = undefined;
    }
    this.changes.fire(changed);
  }
}

function byStart(a: TrackedRun, b: TrackedRun): number {
  return b.summary.startedAt - a.summary.startedAt;
}
