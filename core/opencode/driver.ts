import type { Activity, ModelInfo, ModelRef, SessionRef, Usage } from "../protocol/index.ts";
import type { Attachment } from "./port.ts";

export type Settings = Record<string, unknown>;

export interface Endpoint {
  baseUrl: string;
  headers: Record<string, string>;
  fetch: typeof fetch;
}

/** Which tools a session is offered. With `user`, a person drives it and OpenCode asks its own questions. */
export type Access = "write" | "read" | "none" | "user";

/** The server API of one major version. It translates, and decides nothing. */
export interface Driver {
  /** The events of all folders, beginning with `connected`. */
  events(signal: AbortSignal): AsyncIterable<ServerEvent>;
  /** Loads the folder, Archer's plugin included. */
  models(directory: string): Promise<ModelInfo[]>;
  create(directory: string, title: string, access: Access, model?: ModelRef): Promise<string>;
  /** False where OpenCode no longer has the session. */
  reopen(session: SessionRef, access: Access): Promise<boolean>;
  remove(session: SessionRef): Promise<unknown>;
  parentOf(session: SessionRef): Promise<string | undefined>;
  childrenOf(session: SessionRef): Promise<string[]>;
  /** Resolves once the message is accepted. */
  send(session: SessionRef, message: Message): Promise<void>;
  handOver(session: SessionRef, model: ModelRef): Promise<void>;
  interrupt(session: SessionRef): Promise<unknown>;
  isBusy(session: SessionRef): Promise<boolean>;
  busyIn(directory: string): Promise<string[]>;
  /** How the session ended, if it has answered since that time. */
  lastAnswer(session: SessionRef, since: number): Promise<Answer | undefined>;
  /** The usage, ended tools and open permission requests since that time, for after a gap in the event stream. */
  replay(session: SessionRef, since: number): Promise<SessionNews[]>;
  reply(session: SessionRef, request: string, refusal: string | undefined): Promise<void>;
  transcript(session: SessionRef): Promise<unknown>;
}

export interface Message {
  model: ModelRef;
  access: Access;
  text: string;
  files: Attachment[];
}

export interface Answer {
  text: string;
  finish?: string;
  fault?: Fault;
}

/** One message of the model's. */
export interface Reply extends Answer {
  hasTools: boolean;
}

export interface Fault {
  /** OpenCode's name for the kind of error. */
  name: string;
  message: string;
  status?: number;
}

export type ServerEvent = { type: "connected" } | (SessionNews & { session: string });

export type SessionNews =
  /** A sign of life from the provider. */
  | { type: "activity"; activity?: Activity }
  /** OpenCode turns to the provider, which has said nothing yet. */
  | { type: "asking" }
  | { type: "retry"; message: string; until: number }
  /** Between these two, 1.x passes on nothing of what the provider sends. */
  | { type: "tool.arriving" | "tool.arrived"; call: string }
  | { type: "text"; id: string; text: string }
  | { type: "usage"; id: string; usage: Usage }
  | { type: "tool.ended"; call: string; error?: string }
  | { type: "permission"; request: string; call?: string }
  | { type: "fault"; fault: Fault }
  /** The turn may be over. */
  | { type: "idle" }
  | { type: "born"; parent: string };

export interface Bill {
  cost?: number;
  tokens?: { input: number; output: number; reasoning: number; cache: { read: number; write: number } };
}

export function usageNews(id: string, { cost = 0, tokens }: Bill): SessionNews[] {
  if (!tokens) return [];
  const usage = {
    cost,
    inputTokens: tokens.input + tokens.cache.write,
    cachedTokens: tokens.cache.read,
    outputTokens: tokens.output + tokens.reasoning,
    turns: 1,
  };
  return [{ type: "usage", id, usage }];
}

/** An answer that hits the output limit, or whose stream breaks, goes on in a new message. */
export function joinedAnswer(replies: Reply[]): Answer {
  const last = replies.at(-1);
  const before = replies.slice(0, -1).findLastIndex(({ hasTools, finish }) => hasTools || finish === "stop");
  const pieces = replies.slice(before + 1).map(({ text }) => text);
  // Some providers say "stop" after a call too.
  const finish = last?.hasTools && last.finish === "stop" ? "tool-calls" : last?.finish;
  return { text: pieces.join(""), finish, fault: last?.fault };
}

/** Unlike a file's address, this is never cut short. OpenCode reads only `text/plain` as text. */
export function dataUrlOf({ mime, content }: Attachment): { mime: string; url: string } {
  const isMedia = /^(image\/(png|jpeg|gif|webp)|application\/pdf)$/.test(mime);
  // 2.x goes by the bytes: it drops text that has a NUL or is not UTF-8, and misreads one that starts like a picture.
  const bytes = Buffer.from(isMedia ? content : `\n${Buffer.from(content).toString().replaceAll("\0", "␀")}`);
  const type = isMedia ? mime : "text/plain";
  return { mime: type, url: `data:${type};base64,${bytes.toString("base64")}` };
}
