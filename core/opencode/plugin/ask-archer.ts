import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { BRIDGE_VARIABLE, type AnswerOf, type QuestionOf, type Topic } from "./messages.ts";

/** A plain socket, since the server's `fetch` would obey a proxy and give up while the user thinks. */
export async function askArcher<T extends Topic>(topic: T, question: QuestionOf<T>): Promise<AnswerOf<T>> {
  const [port, token] = (process.env[BRIDGE_VARIABLE] ?? "").split(":");
  const socket = connect(Number(port), "127.0.0.1");
  socket.write(`${token}\n${JSON.stringify({ topic, question })}\n`);
  const { answer, error } = JSON.parse(await text(socket)) as { answer: AnswerOf<T>; error?: string };
  if (error !== undefined) throw new Error(error);
  return answer;
}
