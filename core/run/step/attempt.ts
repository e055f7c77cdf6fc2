import type { Attachment, Session, SessionEvent, TurnResult } from "../../opencode/index.ts";
import {
  formatDuration,
  oneLine,
  type Activity,
  type Problem,
  type Ruling,
  type ToolRequest,
} from "../../protocol/index.ts";
import type { AgentStep, RunContext, Workspace } from "../context.ts";
import { AttemptTimer } from "./attempt-timer.ts";
import { Authorship, repositoryPaths } from "./authorship.ts";
import { recordUsage } from "./budget.ts";
import { ruleOn } from "./permission-gate.ts";

/** A provider that asks for more gives way to the fallback model. */
const LONGEST_WAIT_MS = 60_000;
const STOPPED: Ruling = { allowed: false, message: "The step was stopped." };

export interface Message {
  text: string;
  files: Attachment[];
}

export type Failure = Extract<TurnResult, { outcome: "failed" }>;

/** One go of a model at a step: what it may do, what it did, and how long it may take. */
export class Attempt {
  private readonly run: RunContext;
  private readonly step: AgentStep;
  private readonly workspace: Workspace;
  private readonly model: string;
  private readonly hasFallback: boolean;
  private readonly authorship: Authorship;
  private readonly timer: AttemptTimer;
  private readonly cutShort = new AbortController();
  private readonly signal: AbortSignal;
  /** The calls whose refusal is in the feed already. */
  private readonly refused = new Set<string>();
  private activity?: Activity;
  private retrying?: { since: number; cause?: string };

  constructor(
    run: RunContext,
    step: AgentStep,
    workspace: Workspace,
    { model, hasFallback }: { model: string; hasFallback: boolean },
  ) {
    this.run = run;
    this.step = step;
    this.workspace = workspace;
    this.model = model;
    this.hasFallback = hasFallback;
    this.authorship = new Authorship(run, step.name, workspace);
    this.signal = AbortSignal.any([run.signal, this.cutShort.signal]);
    this.timer = new AttemptTimer(step.plan.timeoutMs, () => this.timeOut());
  }

  open(role: string, id: string | undefined): Promise<Session> {
    const { name, plan } = this.step;
    return this.run.opencode.openSession({
      id,
      role,
      directory: this.workspace.root,
      title: `archer ${name} ${this.run.recorder.state.id}`,
      readOnly: plan.readOnly,
      temperature: plan.temperature,
      model: this.model,
      authorize: (request, call, signal) =>
        this.timer
          .paused(() => this.authorize(request, call, AbortSignal.any([signal, this.signal])))
          .catch((error: unknown) => {
            this.run.halt(error);
            return STOPPED;
          }),
      onEvent: (event) => this.record(event),
    });
  }

  /** The answer, or why there is none. Rejects when the run ends. */
  async prompt(session: Session, message: Message): Promise<string | Failure> {
    this.run.signal.throwIfAborted();
    this.show({ kind: "thinking" });
    const result = await session.prompt({ ...message, model: this.model, signal: this.signal });
    if (result.outcome === "answered") return result.text;
    this.run.signal.throwIfAborted();
    if (this.cutShort.signal.aborted) return this.cutShort.signal.reason as Failure;
    if (result.outcome === "failed") return result;
    return {
      outcome: "failed",
      retry: "same-session",
      problem: { code: "server", message: "The session was aborted in OpenCode." },
    };
  }

  /** Afterwards nothing of the attempt runs, and every file that it changed is claimed. */
  async end(session: Session | undefined): Promise<void> {
    this.timer.stop();
    this.cutShort.abort();
    await session?.close();
    await this.authorship.settle();
  }

  private async authorize(request: ToolRequest, call: string, signal: AbortSignal): Promise<Ruling> {
    const { run, step, workspace } = this;
    const onlyLooks = request.kind === "read" || request.kind === "fetch";
    if (step.plan.readOnly && !onlyLooks) return { allowed: false, message: "You are read-only in this run." };
    const files = request.kind === "write" ? await repositoryPaths(workspace, request.paths) : [];
    const submodule = workspace.emptySubmodules.find((folder) => files.some((file) => file.startsWith(`${folder}/`)));
    if (submodule)
      return {
        allowed: false,
        message: `${submodule} is a submodule that is not checked out here. Report the change that it needs.`,
      };

    const ruling = await ruleOn(run, { step: step.name, workspace, request, signal });
    if (!ruling.allowed) this.refused.add(call);
    if (!ruling.allowed || onlyLooks || ruling.onlyReads) return ruling;
    await this.waitFor(workspace.checked, { kind: "checking", detail: "the starting tree, before anything changes" });
    if (request.kind === "write") await this.authorship.beforeWrite(call, files);
    else {
      await this.waitFor(workspace.provisioned, { kind: "preparing", detail: "the worktree's dependencies" });
      await this.authorship.beforeCommand(call);
    }
    return signal.aborted ? STOPPED : ruling;
  }

  private async waitFor(condition: Promise<void>, activity: Activity): Promise<void> {
    const before = this.activity;
    const notice = setTimeout(() => this.show(activity), 100);
    await condition;
    clearTimeout(notice);
    if (this.activity === activity && before) this.show(before);
  }

  private record(event: SessionEvent): void {
    const { run } = this;
    const step = this.step.name;
    switch (event.type) {
      case "activity":
        this.show(event.activity);
        if (event.activity.kind === "retrying") this.considerFallback(event.activity);
        return;
      case "tool.ended":
        void run.inBackground(this.authorship.afterTool(event.call, event.error !== undefined));
        if (this.refused.delete(event.call)) return;
        return run.recorder.emit({
          type: "step.tool",
          step,
          tool: event.tool,
          detail: oneLine(event.detail, 500),
          error: event.error && oneLine(event.error, 500),
        });
      case "text":
        return run.recorder.emit({
          type: "step.text",
          step,
          text: oneLine(event.text.trimStart().split("\n", 1)[0]!, 500),
        });
      case "todos":
        return run.recorder.emit({ type: "step.todos", step, todos: event.todos });
      case "usage":
        this.retrying = undefined;
        return recordUsage(run, step, event.usage);
    }
  }

  private show(activity: Activity): void {
    this.activity = activity;
    const shown = activity.detail ? { ...activity, detail: oneLine(activity.detail, 500) } : activity;
    this.run.recorder.emit({ type: "step.activity", step: this.step.name, activity: shown });
  }

  private considerFallback({ until = Date.now(), detail }: Activity): void {
    this.retrying = { since: this.retrying?.since ?? Date.now(), cause: detail };
    const wait = until - this.retrying.since;
    if (!this.hasFallback || wait <= LONGEST_WAIT_MS) return;
    this.fail("never", {
      code: "model",
      message: `${this.model} asks for a wait of ${formatDuration(wait)}: ${detail ?? "it is busy"}`,
    });
  }

  private timeOut(): void {
    const cause = this.retrying?.cause ? ` The provider kept answering: ${this.retrying.cause}` : "";
    this.fail("same-session", {
      code: "timeout",
      message: `The attempt reached its timeout of ${formatDuration(this.step.plan.timeoutMs)}.${cause}`,
      cure: "Resume the run to go on from the work so far, with --model if the provider is the cause.",
    });
  }

  private fail(retry: Failure["retry"], problem: Problem): void {
    this.cutShort.abort({ outcome: "failed", retry, problem } satisfies Failure);
  }
}
