import { setTimeout as sleep } from "node:timers/promises";
import type { Activity, SessionRef } from "../protocol/index.ts";
import type { Connection } from "./connection.ts";
import type { Access, Answer, Fault, Message, SessionNews } from "./driver.ts";
import { modelFailure, resultOf, withoutKeys } from "./outcome.ts";
import { SESSION_VARIABLE } from "./plugin/messages.ts";
import type { SessionEvent, SessionSpec, TurnResult } from "./port.ts";
import { ToolGate } from "./tool-gate.ts";

const SILENCE_MS = 600_000;
const FIRST_RECHECK_MS = 1;
const INTERRUPT_MS = 5000;
const LEFTOVER_GRACE_MS = 500;

/** One prompt, from sending it until nothing of it runs any more. Its subagents are part of it. */
export class Turn {
  readonly gate: ToolGate;
  /** Once this is false, no model is asked and no tool runs. */
  isLive = true;
  readonly #startedAt = Date.now();
  readonly #told = new Set<string>();
  #activity = "";
  #fault: Fault | undefined;
  /** The last sign of life, or the end of an announced wait. */
  #quietSince = this.#startedAt;
  #hasHeardEnd = false;
  #nextCheckMs: number;
  #wake = new AbortController();
  #recovery: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly connection: Connection,
    private readonly spec: SessionSpec & SessionRef,
    access: Access,
    private readonly pollMs: number,
  ) {
    this.gate = new ToolGate({ ...spec, onEvent: (event) => this.#emit(event) }, access, connection.env);
    this.#nextCheckMs = pollMs;
  }

  async run(message: Message, modelName: string, signal: AbortSignal): Promise<TurnResult> {
    const { connection } = this;
    let isOver = false;
    try {
      this.#show({ kind: "thinking" });
      const sent = connection.driver.send(this.spec, message);
      const answer = await connection.within(
        sent.then(() => this.#awaitAnswer()),
        signal,
      );
      isOver = answer !== undefined;
      if (answer) return resultOf(answer, modelName);
      return modelFailure(`${modelName} was silent for ${SILENCE_MS / 60_000} minutes.`);
    } finally {
      this.isLive = false;
      this.#wake.abort();
      this.gate.withdrawQuestions();
      if (!isOver) await this.#interrupt();
      const marks = [...this.gate.shellUsers].map((session) => `${SESSION_VARIABLE}=${session}`);
      if (marks.length > 0) await connection.server.endPart(marks, LEFTOVER_GRACE_MS);
      this.gate.endAll();
    }
  }

  hear(session: string, news: SessionNews): void {
    const isOwn = session === this.spec.id;
    this.#quietSince = Math.max(this.#quietSince, Date.now());
    if ("id" in news && this.#told.has(news.id)) return;
    if ("id" in news) this.#told.add(news.id);
    switch (news.type) {
      case "activity":
        if (news.activity) this.#show(news.activity);
        return;
      case "text":
        if (isOwn && news.text.trim()) this.#emit({ type: "text", text: news.text });
        return;
      case "usage":
        return this.#emit({ type: "usage", usage: news.usage });
      case "tool.ended":
        this.gate.ended(session, news.call, news.error);
        return this.#show({ kind: "thinking" });
      case "permission":
        return this.#confirm(session, news.request, news.call);
      case "fault":
        if (isOwn) this.#fault = news.fault;
        return this.#checkSoon();
      case "idle":
        this.#hasHeardEnd ||= isOwn;
        if (isOwn) this.#checkSoon();
    }
  }

  /** Catches up after a gap in the event stream. */
  recover(): void {
    this.#recovery = this.#replay(this.spec.id).catch(() => {});
    this.#checkSoon();
  }

  /** Undefined where the provider has been silent for too long. */
  async #awaitAnswer(): Promise<Answer | undefined> {
    const { driver } = this.connection;
    while (this.isLive) {
      await sleep(this.#nextCheckMs, undefined, { signal: this.#wake.signal }).catch(() => {});
      if (!this.isLive) break;
      this.#wake = new AbortController();
      this.#nextCheckMs = Math.min(this.#nextCheckMs * 2, this.pollMs);
      if (!(await this.connection.retrying(() => driver.isBusy(this.spec)))) {
        const answer = await this.connection.retrying(() => driver.lastAnswer(this.spec, this.#startedAt));
        // The events that would have told the cost may be lost, or still on their way.
        if (answer && !this.#hasHeardEnd) this.recover();
        await this.#recovery;
        if (answer ?? this.#fault) return answer ?? { text: "", fault: this.#fault };
      }
      if (!this.gate.isWorking && Date.now() - this.#quietSince >= SILENCE_MS) break;
    }
    return undefined;
  }

  #checkSoon(): void {
    this.#nextCheckMs = FIRST_RECHECK_MS;
    this.#wake.abort();
  }

  async #replay(id: string): Promise<void> {
    const { driver } = this.connection;
    const session = { id, directory: this.spec.directory };
    for (const news of await driver.replay(session, this.#startedAt)) this.hear(id, news);
    for (const child of await driver.childrenOf(session)) await this.#replay(child);
  }

  /** OpenCode's own question comes after Archer's, so its answer is known. `always` would outlast the run. */
  #confirm(id: string, request: string, call: string | undefined): void {
    const isAllowed = this.isLive && (call === undefined || this.gate.hasAllowed(id, call));
    const refusal = isAllowed ? undefined : "Archer has not allowed this.";
    const { driver } = this.connection;
    const session = { id, directory: this.spec.directory };
    // It fails for a request that is already answered or withdrawn.
    this.connection.retrying(() => driver.reply(session, request, refusal)).catch(() => {});
  }

  /** A server that cannot stop a session is ended. */
  async #interrupt(): Promise<void> {
    const { connection, spec } = this;
    const stop = async (): Promise<void> => {
      await connection.driver.interrupt(spec);
      while (await connection.driver.isBusy(spec)) await sleep(20);
    };
    await connection.within(stop(), AbortSignal.timeout(INTERRUPT_MS)).catch(() => connection.end());
  }

  #show(activity: Activity): void {
    const isRetry = activity.kind === "retrying";
    if (!this.isLive || (this.gate.isWorking && !isRetry)) return;
    this.#quietSince = activity.until ?? Date.now();
    this.#emit({
      type: "activity",
      activity: isRetry ? { ...activity, detail: withoutKeys(activity.detail ?? "") } : activity,
    });
  }

  #emit(event: SessionEvent): void {
    if (event.type === "activity") {
      const previous = this.#activity;
      this.#activity = JSON.stringify(event.activity);
      if (this.#activity === previous) return;
    }
    this.spec.onEvent(event);
  }
}
