import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { addWorktree, openCheckout, positionOf, resetWorktree, submodulePaths } from "../../git/index.ts";
import { isSettled, type StepState } from "../../protocol/index.ts";
import { groupOf, isAgentStep, workspaceOf, type AgentStep, type RunContext, type Workspace } from "../context.ts";
import { copyDependencies, copyUntracked, provision } from "./provision.ts";
import { removeWorktree, stepWorktreePath } from "./worktree-paths.ts";

/** Lets the first prompt go out before the disk gets busy. */
const PREFETCH_AFTER_MS = 1000;

interface Worktree {
  created: Promise<Workspace>;
  /** Copying and set-up, one after the other. */
  preparing: Promise<unknown>;
  stop: AbortController;
  /** A commit that holds the files which the step wrote here. */
  holdsWorkOf?: string;
}

/** The worktrees of a run's parallel steps. One that holds uncommitted work is never reset or removed. */
export class StepWorktrees {
  private readonly run: RunContext;
  private readonly worktrees = new Map<string, Worktree>();
  private readonly removals = new Map<string, Promise<void>>();
  private readonly closing = new AbortController();

  constructor(run: RunContext) {
    this.run = run;
  }

  /** Makes the next group's worktrees while the steps before it work, so that the group starts at once. */
  async prefetch(): Promise<void> {
    await sleep(PREFETCH_AFTER_MS, undefined, { signal: this.closing.signal }).catch(() => {});
    const { steps, plan } = this.run.recorder.state;
    const waiting = steps
      .filter(isAgentStep)
      .filter((step) => groupOf(step) !== undefined && !step.plan.readOnly && step.status === "pending");
    if (this.closing.signal.aborted || waiting.length < 2) return;
    const group = waiting.filter((step) => groupOf(step) === groupOf(waiting[0]!) && !this.worktrees.has(step.name));
    const worktrees = group.map((step) => this.worktreeOf(step));
    const warmUp = async ({ root }: Workspace): Promise<void> => {
      if (!this.closing.signal.aborted) await this.run.opencode.warmUp(root).catch(() => {});
    };
    let last: Promise<unknown> = Promise.all(worktrees.map(({ created }) => created.then(warmUp)));
    // A set-up command belongs to the commit that the group starts from, so it has to wait.
    for (const worktree of plan.settings.worktree.setup === undefined ? worktrees : []) {
      const copy = async (): Promise<void> =>
        copyDependencies(this.run.workspace, await worktree.created, worktree.stop.signal);
      // A copy that fails here is made again, and reported, when its step needs it.
      last = worktree.preparing = last.then(copy).catch(() => {});
    }
    await last;
  }

  /** Whether the step has been working in a worktree, and so goes on there. */
  holds(step: StepState): boolean {
    const path = this.pathOf(step.name);
    return (
      step.parkedCommit !== undefined ||
      (step.session?.directory === path && existsSync(path) && !this.removals.has(step.name))
    );
  }

  /** On the branch's latest commit, unless the step has work under way in it. */
  async open(step: AgentStep): Promise<Workspace> {
    const { run } = this;
    run.recorder.emit({
      type: "step.activity",
      step: step.name,
      activity: { kind: "preparing", detail: "its worktree" },
    });
    const worktree = this.worktreeOf(step);
    const workspace = await worktree.created;
    if (!this.hasWork(step)) {
      // By way of the step's own commit, so that git knows the files that it added, and takes them away.
      if (worktree.holdsWorkOf) await resetWorktree(workspace.git, worktree.holdsWorkOf);
      worktree.holdsWorkOf = undefined;
      await resetWorktree(workspace.git, (await positionOf(run.workspace.git)).commit);
    }
    const signal = AbortSignal.any([run.signal, worktree.stop.signal]);
    const prepared = worktree.preparing.then(() => provision(run, { from: run.workspace, to: workspace, signal }));
    const provisioned = run.inBackground(
      prepared.catch((error: unknown) => (signal.aborted ? undefined : Promise.reject(error))),
    );
    worktree.preparing = provisioned;
    return { ...workspace, provisioned, emptySubmodules: await submodulePaths(workspace.git) };
  }

  /** The step's work is safe in this commit. */
  release(step: string, commit: string): void {
    const worktree = this.worktrees.get(step);
    if (worktree) worktree.holdsWorkOf = commit;
  }

  /** Removes, in the background, the worktrees of the groups that are over. */
  discardUnused(): void {
    const { steps } = this.run.recorder.state;
    const isOver = (step: StepState): boolean =>
      steps.every((other) => groupOf(other) !== groupOf(step) || (isSettled(other) && !other.parkedCommit));
    for (const step of steps) if (groupOf(step) !== undefined && isOver(step)) this.discard(step);
  }

  close(): void {
    this.closing.abort();
    for (const { stop } of this.worktrees.values()) stop.abort();
    for (const step of this.run.recorder.state.steps) if (groupOf(step) !== undefined) this.discard(step);
  }

  private discard(step: StepState): void {
    const worktree = this.worktrees.get(step.name);
    const path = this.pathOf(step.name);
    if (this.hasWork(step) || this.removals.has(step.name) || !(worktree || existsSync(path))) return;
    this.worktrees.delete(step.name);
    worktree?.stop.abort();
    const quiet = Promise.allSettled([worktree?.created, worktree?.preparing]);
    this.removals.set(step.name, this.run.inBackground(quiet.then(() => removeWorktree(this.run.origin.git, path))));
  }

  private worktreeOf(step: AgentStep): Worktree {
    const worktree = this.worktrees.get(step.name) ?? {
      created: this.create(step),
      preparing: Promise.resolve(),
      stop: new AbortController(),
    };
    this.worktrees.set(step.name, worktree);
    return worktree;
  }

  private async create(step: AgentStep): Promise<Workspace> {
    const { origin, workspace, env } = this.run;
    const path = this.pathOf(step.name);
    await this.removals.get(step.name);
    this.removals.delete(step.name);
    if (!this.hasWork(step)) {
      await removeWorktree(origin.git, path);
      await addWorktree(workspace.git, path, { commit: (await positionOf(workspace.git)).commit });
    }
    const worktree = workspaceOf({ ...(await openCheckout(path, env)), git: workspace.git.at(path) });
    await copyUntracked(this.run, workspace, worktree);
    return worktree;
  }

  private hasWork({ name, written, session }: StepState): boolean {
    const path = this.pathOf(name);
    return (
      session?.directory === path &&
      existsSync(path) &&
      (written.length > 0 || existsSync(this.run.files.snapshot(name)))
    );
  }

  private pathOf(step: string): string {
    return stepWorktreePath(this.run.env, this.run.recorder.state.id, step);
  }
}
