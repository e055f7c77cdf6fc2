import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import type { Activity, SessionRef } from "../protocol/index.ts";
import type { Connection } from "./connection.ts";
import type { Access, Answer, Fault, Message, SessionNews } from "./driver.ts";
import { interrupt, INTERRUPT_MS, untilIdle } from "./interrupt.ts";
import { withoutKeys } from "./keys.ts";
import { modelFailure, resultOf } from "./outcome.ts";
import { SESSION_VARIABLE } from "./plugin/messages.ts";
import type { SessionEvent, SessionSpec, TurnResult } from "./port.ts";
import { Silence, SILENCE_MS } from "./silence.ts";
import { ToolGate } from "./tool-gate.ts";

const FIRST_RECHECK_MS = 1;
const LEFTOVER_GRACE_MS = 500;
const LAST_BILL_MS = 1000;
/** More than a compaction and an answer in pieces take. After a finish reason that it lacks, 1.x asks on for ever. */
const MOST_TURNS_WITHOUT_TOOLS = 6;

/** One prompt, from sending it until nothing of it runs any more. Its subagents are part of it. */
export class Turn {
  readonly gate: ToolGate;
  /** Once this is false, no model is asked and no tool runs. */
  isLive = true;
  readonly #startedAt = Date.now();
  readonly #told = new Set<string>();
  #activity: Activity | undefined;
  #fault: Fault | undefined;
  readonly #silence = new Silence();
  /** By session: the model turns since its last tool call. */
  readonly #turnsWithoutTools = new Map<string, number>();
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
      const ending = await connection.within(
        sent.then(() => this.#awaitEnding()),
        signal,
      );
      if (typeof ending === "string") return modelFailure(`${modelName} ${ending}.`);
      isOver = true;
      return resultOf(ending, modelName);
    } finally {
      this.isLive = false;
      this.#wake.abort();
      this.gate.withdrawQuestions();
      if (!isOver) await this.#interrupt();
      await this.#endCommands();
      this.gate.endAll();
    }
  }

  async hasAnswered(): Promise<boolean> {
    return (await this.connection.driver.lastAnswer(this.spec, this.#startedAt))?.finish === "stop";
  }

  hear(session: string, news: SessionNews): void {
    const isOwn = session === this.spec.id;
    if ("id" in news && this.#told.has(news.id)) return;
    if ("id" in news) this.#told.add(news.id);
    this.#silence.hear(news);
    switch (news.type) {
      case "activity":
        if (news.activity) this.#show(news.activity);
        return;
      case "asking":
        return this.#show({ kind: "thinking" });
      case "tool.arriving":
        return this.#show({ kind: "writing" });
      case "retry":
        return this.#show({ kind: "retrying", detail: withoutKeys(news.message), until: news.until });
      case "text":
        if (isOwn && news.text.trim()) this.#emit({ type: "text", text: news.text });
        return;
      case "usage":
        this.#turnsWithoutTools.set(session, (this.#turnsWithoutTools.get(session) ?? 0) + 1);
        if (this.#isGoingRound) this.#checkSoon();
        return this.#emit({ type: "usage", usage: news.usage });
      case "tool.ended":
        this.#turnsWithoutTools.delete(session);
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

  get #isGoingRound(): boolean {
    return [...this.#turnsWithoutTools.values()].some((turns) => turns > MOST_TURNS_WITHOUT_TOOLS);
  }

  /** The answer, or what the model did that is not worth waiting out. */
  async #awaitEnding(): Promise<Answer | string> {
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
      if (!this.gate.isWorking && this.#silence.isTooLong) return `was silent for ${SILENCE_MS / 60_000} minutes`;
      // 2.x says nothing of a retry until the provider answers it.
      if ((this.#activity?.until ?? Infinity) < Date.now()) this.#show({ kind: "thinking" });
      if (this.#isGoingRound) return "keeps answering without a finish reason that OpenCode knows";
    }
    return "was stopped";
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

  async #interrupt(): Promise<void> {
    const { connection, spec } = this;
    const forItsCost = (work: Promise<void>): Promise<void> =>
      connection.within(work, AbortSignal.timeout(INTERRUPT_MS)).catch(() => {});
    if (connection.parts.dialect.billsAfterTools) await forItsCost(this.#letCallsEnd());
    await interrupt(connection, spec);
    // The last events may still be on their way.
    await forItsCost(this.#replay(spec.id));
  }

  /** Once its calls have ended, a session is billed, and stops by itself: its next request is refused. */
  async #letCallsEnd(): Promise<void> {
    const { driver } = this.connection;
    const { callers } = this.gate;
    if (callers.size === 0) return;
    await this.#endCommands();
    const talking = (await driver.childrenOf(this.spec)).filter((id) => !callers.has(id));
    await Promise.all(talking.map((id) => driver.interrupt({ id, directory: this.spec.directory })));
    await untilIdle(this.connection, this.spec, LAST_BILL_MS);
  }

  async #endCommands(): Promise<void> {
    const marks = [...this.gate.shellUsers].map((session) => `${SESSION_VARIABLE}=${session}`);
    if (marks.length > 0) await this.connection.server.endPart(marks, LEFTOVER_GRACE_MS);
  }

  #show(activity: Activity): void {
    if (this.isLive && (activity.kind === "retrying" || !this.gate.isWorking))
      this.#emit({ type: "activity", activity });
  }

  #emit(event: SessionEvent): void {
    if (event.type === "activity") {
      if (isDeepStrictEqual(event.activity, this.#activity)) return;
      this.#activity = event.activity;
    }
    this.spec.onEvent(event);
  }
}
