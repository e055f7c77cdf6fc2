import type { Message, Part } from "@opencode-ai/sdk/v2/client";
import { joinedAnswer, type Answer, type Reply } from "../driver.ts";
import { faultOf } from "./events.ts";

export interface StoredMessage {
  info: Message;
  parts: Part[];
}

/** Undefined until the last of the messages is one that the model has ended. */
export function answerOf(messages: StoredMessage[]): Answer | undefined {
  const last = messages.at(-1)?.info;
  if (last?.role !== "assistant" || (!last.time.completed && !last.error)) return undefined;
  const answer = joinedAnswer(messages.flatMap(repliesOf));
  // A compaction that fails after the answer takes nothing from it.
  return last.error && answer.finish !== "stop" ? { ...answer, fault: faultOf(last.error) } : answer;
}

/** Whether the last two messages tell the answer: neither a compaction nor a broken stream lies in between. */
export function isSelfContained([before]: StoredMessage[]): boolean {
  if (before?.info.role === "user") return !before.parts.some((part) => part.type === "compaction");
  return !before || hasTools(before.parts);
}

function repliesOf({ info, parts }: StoredMessage): Reply[] {
  if (info.role !== "assistant" || info.summary) return [];
  const text = parts.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n\n");
  return [{ text, finish: info.finish, fault: info.error && faultOf(info.error), hasTools: hasTools(parts) }];
}

function hasTools(parts: Part[]): boolean {
  return parts.some((part) => part.type === "tool");
}
