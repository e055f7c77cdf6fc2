import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type AddressInfo, type Socket } from "node:net";
import { createInterface } from "node:readline";
import { problemOf } from "../protocol/index.ts";
import type { AnswerOf, QuestionOf, Topic } from "./plugin/messages.ts";

export type PluginAnswers = { [T in Topic]: (question: QuestionOf<T>) => Promise<AnswerOf<T>> };

export interface Bridge {
  /** With the token that lets the plugin in. */
  address: string;
  close(): void;
}

/** Answers Archer's plugin, on loopback. A connection carries the token, one question and its answer, a line each. */
export async function openBridge(answers: () => PluginAnswers): Promise<Bridge> {
  const token = randomUUID();

  async function serve(socket: Socket): Promise<void> {
    const lines = createInterface({ input: socket })
      .on("error", () => {})
      [Symbol.asyncIterator]();
    if ((await lines.next()).value !== token) return void socket.destroy();
    const { topic, question } = JSON.parse((await lines.next()).value) as { topic: Topic; question: never };
    socket.end(JSON.stringify({ answer: await answers()[topic](question) }));
  }

  const server = createServer((socket) => {
    socket.on("error", () => {}).unref();
    serve(socket).catch((error: unknown) => socket.end(JSON.stringify({ error: problemOf(error).message })));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  server.unref();
  return { address: `${(server.address() as AddressInfo).port}:${token}`, close: () => server.close() };
}
