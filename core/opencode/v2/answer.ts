import type { SessionMessageInfo } from "@opencode/client";
import { joinedAnswer, type Answer, type Reply } from "../driver.ts";
import { faultOf } from "./events.ts";

/** Undefined until the messages hold the end of a turn. */
export function answerOf(messages: SessionMessageInfo[]): Answer | undefined {
  const end = messages.findLast((message) => message.type === "idle");
  if (!end) return undefined;
  const { text, finish, fault } = joinedAnswer(messages.flatMap(repliesOf));
  return {
    text,
    finish: end.outcome === "succeeded" ? finish : end.outcome,
    fault: end.error ? faultOf(end.error) : fault,
  };
}

/** Whether these last messages reach back to before the answer began. */
export function isSelfContained(tail: SessionMessageInfo[]): boolean {
  return tail.some((message) => message.type === "user" || repliesOf(message)[0]?.hasTools);
}

function repliesOf(message: SessionMessageInfo): Reply[] {
  if (message.type !== "assistant") return [];
  const { content, finish, error } = message;
  const text = content.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n\n");
  return [{ text, finish, fault: error && faultOf(error), hasTools: content.some((part) => part.type === "tool") }];
}
