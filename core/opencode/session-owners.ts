import type { ServerEvent } from "./driver.ts";
import type { Caller, RequestSettings, ToolCall, ToolInput } from "./plugin/messages.ts";
import type { Turn } from "./turn.ts";

/** The one who answers for a session and its subagents. */
export interface Owner {
  readonly id: string;
  readonly settings: RequestSettings;
  readonly turn: Turn | undefined;
  close(): Promise<void>;
}

/** Leads the server's events and the plugin's questions to the turn that they belong to. */
export class SessionOwners {
  /** Null for a session of Archer's that nobody answers for now. One that is not listed is the user's. */
  readonly #owners = new Map<string, Owner | null>();
  readonly #parents = new Map<string, string>();

  constructor(private readonly parentOf: (caller: Caller) => Promise<string | undefined>) {}

  get all(): Owner[] {
    return [...this.#owners.values()].filter((owner) => owner !== null);
  }

  claim(owner: Owner): void {
    this.#owners.set(owner.id, owner);
  }

  release(owner: Owner): void {
    if (this.#owners.get(owner.id) === owner) this.#owners.set(owner.id, null);
  }

  /** Someone looks at the session, and what they type there must not run unasked. */
  protect(session: string): void {
    if (!this.#owners.has(session)) this.#owners.set(session, null);
  }

  isUsers(session: string): boolean {
    return !this.#owners.has(this.#rootOf(session));
  }

  handOver(session: string): void {
    this.#owners.delete(session);
  }

  dispatch(event: ServerEvent): void {
    if (event.type === "connected") this.all.filter(({ turn }) => turn?.isLive).forEach(({ turn }) => turn?.recover());
    else if (event.type === "born") this.#parents.set(event.session, event.parent);
    else this.#owners.get(this.#rootOf(event.session))?.turn?.hear(event.session, event);
  }

  async settingsFor(caller: Caller): Promise<RequestSettings> {
    const owner = await this.#liveOwnerOf(caller);
    return owner?.id === caller.session ? owner.settings : {};
  }

  async admit(question: Caller & ToolCall): Promise<ToolInput | null> {
    const owner = await this.#liveOwnerOf(question);
    if (!owner) return null;
    // 1.x lets a subagent go on in any session, and nobody would be asked about the calls of a foreign one.
    const { task_id: session } = question.input;
    if (question.tool === "task" && typeof session === "string" && session) {
      const parent = await this.parentOf({ directory: question.directory, session }).catch(() => question.session);
      if (parent !== question.session) throw new Error(`${session} is no subagent of yours. Leave task_id out.`);
    }
    return owner.turn!.gate.admit(question.session, question);
  }

  async hasAnswered({ session }: Caller): Promise<boolean> {
    return (await this.#owners.get(session)?.turn?.hasAnswered()) ?? false;
  }

  async #liveOwnerOf(caller: Caller): Promise<Owner | undefined> {
    let session = this.#rootOf(caller.session);
    // The event that names a subagent's parent may come later than its first question.
    while (!this.#owners.has(session)) {
      const parent = await this.parentOf({ directory: caller.directory, session });
      if (!parent) return undefined;
      this.#parents.set(session, parent);
      session = this.#rootOf(parent);
    }
    const owner = this.#owners.get(session);
    if (owner?.turn?.isLive) return owner;
    throw new Error(
      "This step of Archer's is not running. To go on with it, request changes or take over at a review.",
    );
  }

  #rootOf(session: string): string {
    const parent = this.#parents.get(session);
    return parent ? this.#rootOf(parent) : session;
  }
}
