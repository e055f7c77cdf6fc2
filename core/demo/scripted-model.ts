import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

/** A tool's name and arguments as OpenCode 1.x has them. They are translated for 2.x. */
export type ToolCall = [name: string, input: Record<string, unknown>];

export interface Turn {
  text?: string;
  tools?: ToolCall[];
  /** An HTTP failure in place of an answer, with `message` and `headers`. */
  status?: number;
  message?: string;
  headers?: Record<string, string>;
  /** Never answers. */
  hang?: boolean;
  /** The answer stops before its finish reason: its stream ends, or stays open. */
  cut?: "closed" | "open";
  delayMs?: number;
  finish?: string;
  usage?: { prompt_tokens: number; completion_tokens: number };
}

/** A list is played by the number of answers that the conversation already holds. */
export type Script = Turn[] | ((request: ModelRequest) => Turn | undefined | Promise<Turn | undefined>);

export interface ModelRequest {
  at: number;
  endedAt?: number;
  model: string;
  turn: number;
  tools: string[];
  /** Every message, as one text. */
  text: string;
  /** The last message. */
  last: string;
  body: ChatBody;
}

interface ChatBody {
  model: string;
  messages: { role: string; content?: string | { text?: string }[] | null }[];
  tools?: { function: { name: string; parameters: { properties?: Record<string, unknown> } } }[];
  temperature?: number;
  reasoning_effort?: string;
}

export interface ScriptedModel {
  url: string;
  requests: ModelRequest[];
  /** A script can be replaced at any time. OpenCode knows only the ids that were there at the start. */
  scripts: Record<string, Script>;
  /** Offers each script as `scripted/<id>`, with the variants `high` and `xhigh`, at $1 and $4 per million tokens. */
  opencodeConfig: Record<string, unknown>;
  close(): void;
}

const MODEL_SETTINGS = {
  tool_call: true,
  temperature: true,
  cost: { input: 1, output: 4 },
  limit: { context: 400_000, output: 32_000 },
  variants: { high: { reasoningEffort: "high" }, xhigh: { reasoningEffort: "xhigh" } },
};

const V2_TOOLS: Record<string, string> = { bash: "shell", task: "subagent", apply_patch: "patch" };

/** An OpenAI-compatible endpoint on loopback, so that the real OpenCode runs with no account. */
export async function startScriptedModel(scripts: Record<string, Script>): Promise<ScriptedModel> {
  const requests: ModelRequest[] = [];

  async function answer(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const request = requestOf((await json(incoming)) as ChatBody);
    const serial = requests.push(request);
    const script = scripts[request.model] ?? [];
    const turn = (Array.isArray(script) ? script[request.turn] : await script(request)) ?? { text: "# Done" };
    if (turn.delayMs) await sleep(turn.delayMs, undefined, { ref: false });
    if (turn.hang) return;
    if (turn.status) {
      response.writeHead(turn.status, { "content-type": "application/json", ...turn.headers });
      response.end(JSON.stringify({ error: { message: turn.message ?? "scripted failure" } }));
    } else {
      response.writeHead(200, { "content-type": "text/event-stream" });
      const [content, ...ending] = streamOf(turn, request, serial);
      if (turn.cut === "open") response.write(content);
      else response.end(turn.cut ? content : [content, ...ending].join(""));
    }
    request.endedAt = performance.now();
  }

  const server = createServer((incoming, response) => void answer(incoming, response).catch(() => response.destroy()));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  const models = Object.fromEntries(Object.keys(scripts).map((id) => [id, MODEL_SETTINGS]));
  const scripted = { npm: "@ai-sdk/openai-compatible", options: { baseURL: url, apiKey: "scripted-key" }, models };
  return {
    url,
    requests,
    scripts,
    opencodeConfig: { enabled_providers: ["scripted"], provider: { scripted } },
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}

function requestOf(body: ChatBody): ModelRequest {
  const texts = body.messages.map(({ content }) =>
    Array.isArray(content) ? content.map(({ text }) => text ?? "").join("\n") : (content ?? ""),
  );
  return {
    at: performance.now(),
    model: body.model,
    turn: body.messages.filter(({ role }) => role === "assistant").length,
    tools: body.tools?.map((tool) => tool.function.name) ?? [],
    text: texts.join("\n"),
    last: texts.at(-1) ?? "",
    body,
  };
}

function streamOf(turn: Turn, request: ModelRequest, serial: number): string[] {
  const isV2 = request.body.tools?.some(
    ({ function: tool }) => tool.name === "read" && tool.parameters.properties?.path,
  );
  const calls = turn.tools?.map((call, index) => {
    const [name, input] = isV2 ? forV2(call) : call;
    return {
      index,
      id: `call_${serial}_${index}`,
      type: "function",
      function: { name, arguments: JSON.stringify(input) },
    };
  });
  const usage = turn.usage ?? {
    prompt_tokens: Math.ceil(request.text.length / 4),
    completion_tokens: Math.ceil(JSON.stringify(turn).length / 4),
  };
  const chunks = [
    { choices: [{ index: 0, delta: { role: "assistant", content: turn.text, tool_calls: calls } }] },
    { choices: [{ index: 0, delta: {}, finish_reason: turn.finish ?? (calls ? "tool_calls" : "stop") }], usage },
  ];
  const lines = chunks.map((chunk) => JSON.stringify({ id: `answer-${serial}`, model: request.model, ...chunk }));
  return [...lines, "[DONE]"].map((line) => `data: ${line}\n\n`);
}

function forV2([name, { filePath, subagent_type, ...input }]: ToolCall): ToolCall {
  return [V2_TOOLS[name] ?? name, { path: filePath, agent: subagent_type, ...input }];
}
