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
  | { type: "text"; id: string; text: string }
  | { type: "usage"; id: string; usage: Usage }
  | { type: "tool.ended"; call: string; error?: string }
  | { type: "permission"; request: string; call?: string }
  | { type: "fault"; fault: Fault }
  /** The turn may be over. */
  | { type: "idle" }
  | { type: "born"; parent: string };

interface Tokens {
  input: number;
  output: number;
  reasoning: number;
  cache: { read: number; write: number };
}

export function usageNews(id: string, { cost = 0, tokens }: { cost?: number; tokens?: Tokens }): SessionNews[] {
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

/** Unlike a file's address, this is never cut short. OpenCode reads only `text/plain` as text. */
export function dataUrlOf({ mime, content }: Attachment): { mime: string; url: string } {
  const isMedia = /^(image\/(png|jpeg|gif|webp)|application\/pdf)$/.test(mime);
  // 2.x goes by the bytes: it drops text that has a NUL or is not UTF-8, and misreads one that starts like a picture.
  const bytes = Buffer.from(isMedia ? content : `\n${Buffer.from(content).toString().replaceAll("\0", "␀")}`);
  const type = isMedia ? mime : "text/plain";
  return { mime: type, url: `data:${type};base64,${bytes.toString("base64")}` };
}
