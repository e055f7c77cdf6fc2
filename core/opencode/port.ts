import type {
  Activity,
  Launch,
  ModelInfo,
  Problem,
  Ruling,
  SessionRef,
  Todo,
  ToolRequest,
  Usage,
} from "../protocol/index.ts";

export interface Installation {
  path: string;
  version: string;
}

/**
 * The user's OpenCode, whatever its version, on a private server that serves many folders and runs.
 * The server starts on first use, and again after it has died or been closed.
 */
export interface OpenCode {
  installation(): Promise<Installation>;
  /** Resolves as soon as the server's process exists, long before it answers. */
  spawn(): Promise<void>;
  /** Starts the server and loads the folder, so that the first prompt goes out at once. */
  warmUp(directory: string): Promise<void>;
  /** The models that the user can run. `wanted` are those that the caller is about to use. */
  models(directory: string, wanted?: readonly string[]): Promise<ModelInfo[]>;
  openSession(spec: SessionSpec): Promise<Session>;
  /** One stateless prompt with no tools. */
  ask(query: Query): Promise<TurnResult & { usage: Usage }>;
  /**
   * How to show a session in OpenCode's own interface. With `takeOver` the user drives it, on that model,
   * and OpenCode asks its own permission questions. Without a session, the interface starts a new one.
   */
  interfaceFor(session: Partial<SessionRef> & { directory: string }, takeOver?: { model: string }): Promise<Launch>;
  /**
   * Stops what the user left running in OpenCode's interface after a take-over in this folder, and makes those
   * sessions read-only again. Without a take-over it does nothing. It never rejects.
   */
  endTakeOver(directory: string): Promise<void>;
  /** Interrupts what runs, then ends the server and every process under it. */
  close(): Promise<void>;
}

export interface SessionSpec {
  /** The session to go on in. A new one takes its place where OpenCode no longer has it. */
  id?: string;
  directory: string;
  title: string;
  /** The agent's prompt, with the safety prompt. */
  role: string;
  /** Offers no tool that writes, runs a shell or starts a subagent. */
  readOnly: boolean;
  temperature?: number;
  /** The model of the first prompt, where it is known. That saves OpenCode 2.x a request. */
  model?: string;
  /**
   * Awaited before each shell command, write and fetch, each read outside the folder or of a file with a
   * secret's name, and each foreign tool, for subagents too. `call` comes back in that call's `tool.ended`.
   * The signal aborts when the answer is no longer needed.
   */
  authorize(request: ToolRequest, call: string, signal: AbortSignal): Promise<Ruling>;
  onEvent(event: SessionEvent): void;
}

export type SessionEvent =
  | { type: "activity"; activity: Activity }
  | { type: "tool.ended"; call: string; tool: string; detail: string; error?: string }
  /** A finished piece of the agent's own text. */
  | { type: "text"; text: string }
  | { type: "todos"; todos: Todo[] }
  /** One model turn, of the session or of a subagent. Each is told once. */
  | { type: "usage"; usage: Usage };

export interface Session {
  readonly id: string;
  /** Resolves when the turn is over and nothing of it runs any more, after an abort too. It never rejects. */
  prompt(prompt: Prompt): Promise<TurnResult>;
  /** The messages so far, in OpenCode's own format. */
  transcript(): Promise<unknown>;
  /** Ends the processes that the session's commands left behind, and stops answering for it. It can be opened again. */
  close(): Promise<void>;
}

export interface Prompt {
  model: string;
  text: string;
  files: Attachment[];
  signal: AbortSignal;
}

/** Reaches the model whole. */
export interface Attachment {
  name: string;
  mime: string;
  content: Uint8Array;
}

export interface Query {
  directory: string;
  model: string;
  system: string;
  text: string;
  signal: AbortSignal;
}

export type TurnResult =
  | { outcome: "answered"; text: string }
  | { outcome: "aborted" }
  /** `retry` says what might mend it: the same session once more, a new session (its context is full), or nothing. */
  | { outcome: "failed"; problem: Problem; retry: "same-session" | "new-session" | "never" };
