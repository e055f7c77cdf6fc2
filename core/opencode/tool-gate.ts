import type { ToolCall, ToolInput } from "./plugin/messages.ts";
import type { Access } from "./driver.ts";
import type { SessionSpec } from "./port.ts";
import type { Env } from "../system/home.ts";
import { detailOf, kindOf, outlastsCall, requestOf, todosOf, withoutBackgroundJob } from "./tool-requests.ts";

interface OpenCall extends ToolCall {
  session: string;
  isAllowed: boolean;
  /** Withdraws the question. */
  asking: AbortController;
}

/** The tool calls of one turn: it has each one authorized before it runs, and tells when each has ended. */
export class ToolGate {
  readonly #open = new Map<string, OpenCall>();
  /** Commands that have returned but left something running. */
  readonly #lingering: OpenCall[] = [];
  /** The sessions that ran a command. */
  readonly shellUsers = new Set<string>();

  constructor(
    private readonly spec: SessionSpec,
    private readonly access: Access,
    private readonly env: Env,
  ) {}

  /** Whether the turn waits for a tool or a question. A subagent's call only waits for another model. */
  get isWorking(): boolean {
    return [...this.#open.values()].some(({ tool }) => kindOf(tool) !== "subagent");
  }

  /** The sessions that wait for a call. */
  get callers(): Set<string> {
    return new Set([...this.#open.values()].map(({ session }) => session));
  }

  /** Throws what the agent is to hear where the call may not run. Otherwise gives what to change in its input. */
  async admit(session: string, given: ToolCall): Promise<ToolInput> {
    const call = {
      ...given,
      session,
      call: keyOf(session, given.call),
      isAllowed: false,
      asking: new AbortController(),
    };
    this.#open.set(call.call, call);
    const kind = kindOf(call.tool);
    const isOffered = this.access === "write" || (this.access === "read" && (kind === "read" || kind === "harmless"));
    if (!isOffered) throw new Error(`This agent may not use the ${call.tool} tool.`);

    // A config that allows everything offers it to subagents, and it would wait for ever.
    if (call.tool === "question") throw new Error("Nobody is there to answer. Decide for yourself.");

    const { directory } = this.spec;
    const request = requestOf(call, { directory, env: this.env });
    const ruling = request && (await this.spec.authorize(request, call.call, call.asking.signal));
    call.asking.signal.throwIfAborted();
    if (ruling?.allowed === false) throw new Error(ruling.message);

    call.isAllowed = true;
    if (kind === "shell") this.shellUsers.add(session);
    const todos = session === this.spec.id && todosOf(call);
    if (todos) this.spec.onEvent({ type: "todos", todos });
    const detail = `${nameOf(call.tool)} ${detailOf(call, directory)}`.trim();
    this.spec.onEvent({ type: "activity", activity: { kind: "tool", detail } });
    return withoutBackgroundJob(call, this.env);
  }

  hasAllowed(session: string, call: string): boolean {
    return this.#open.get(keyOf(session, call))?.isAllowed === true;
  }

  ended(session: string, id: string, error: string | undefined): void {
    const call = this.#open.get(keyOf(session, id));
    if (!call) return;
    this.#open.delete(call.call);
    if (call.isAllowed && outlastsCall(call)) this.#lingering.push(call);
    else this.#tell(call, error);
  }

  withdrawQuestions(): void {
    for (const { asking } of this.#open.values()) asking.abort();
  }

  /** For when nothing of the turn runs any more. */
  endAll(): void {
    for (const call of this.#lingering.splice(0)) this.#tell(call, undefined);
    for (const call of this.#open.values()) this.#tell(call, "interrupted");
    this.#open.clear();
  }

  #tell(call: OpenCall, error: string | undefined): void {
    call.asking.abort();
    const detail = detailOf(call, this.spec.directory);
    this.spec.onEvent({ type: "tool.ended", call: call.call, tool: nameOf(call.tool), detail, error });
  }
}

/** A provider's ids for calls are unique within one conversation only. */
function keyOf(session: string, call: string): string {
  return `${session}/${call}`;
}

/** The same name on both versions. */
function nameOf(tool: string): string {
  const kind = kindOf(tool);
  return kind === "shell" || kind === "patch" || kind === "subagent" ? kind : tool;
}
