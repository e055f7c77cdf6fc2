import { afterAll, beforeAll, onTestFinished } from "vitest";
import type { Script } from "../../core/demo/scripted-model.ts";
import { createOpenCode, type OpenCode, type SessionEvent, type SessionSpec } from "../../core/opencode/index.ts";
import type { ToolRequest } from "../../core/protocol/index.ts";
import { openSandbox, type Sandbox, type SandboxOptions } from "../support/sandbox.ts";

export interface Rig {
  box: Sandbox;
  opencode: OpenCode;
}

/** `gpt-5` gets the patch tool in place of write and edit. */
export const MODELS = () => ({ main: [], other: [], "gpt-5": [] });

/** One sandbox and one server for all the tests of a `describe`. */
export function shareServer(options: SandboxOptions, prepare?: (box: Sandbox) => void): Rig {
  const rig = {} as Rig;
  beforeAll(async () => {
    rig.box = await openSandbox({ scripts: MODELS(), ...options });
    prepare?.(rig.box);
    rig.opencode = createOpenCode({ env: rig.box.env });
  });
  afterAll(async () => {
    await rig.opencode.close();
    await rig.box.remove();
  });
  return rig;
}

/** A session that records what it is asked and told. Unless `spec` says otherwise, everything is allowed. */
export async function openAgent({ box, opencode }: Rig, script: Script, spec: Partial<SessionSpec> = {}, id = "main") {
  box.model.scripts[id] = script;
  const firstRequest = box.model.requests.length;
  const asked: ToolRequest[] = [];
  const events: SessionEvent[] = [];
  const session = await opencode.openSession({
    directory: box.repo,
    title: "A step",
    role: "You are the tester's agent.",
    readOnly: false,
    ...spec,
    authorize: (request, call, signal) => {
      asked.push(request);
      return spec.authorize?.(request, call, signal) ?? Promise.resolve({ allowed: true });
    },
    onEvent: (event) => events.push(event),
  });
  onTestFinished(() => session.close());
  const stop = new AbortController();
  return {
    session,
    asked,
    stop,
    told: <T extends SessionEvent["type"]>(type: T) =>
      events.filter((event): event is Extract<SessionEvent, { type: T }> => event.type === type),
    requests: () => box.model.requests.slice(firstRequest),
    prompt: (prompt = {}) =>
      session.prompt({ model: `scripted/${id}`, text: "Go on", files: [], signal: stop.signal, ...prompt }),
  };
}

export const shell = (command: string, rest = {}): [string, Record<string, unknown>] => [
  "bash",
  { command, description: "A command", ...rest },
];

export const subagent = (prompt: string): [string, Record<string, unknown>] => [
  "task",
  { subagent_type: "general", description: "Help", prompt },
];

export const textFile = (name: string, text: string) => ({ name, mime: "text/markdown", content: Buffer.from(text) });

export function deferred<T = void>() {
  let resolve!: (value: T) => void;
  const promise = new Promise<T>((settle) => (resolve = settle));
  return { promise, resolve };
}
