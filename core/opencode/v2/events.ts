import type {
  EventSubscribeOutput,
  PermissionRequest,
  SessionMessageInfo,
  SessionStructuredError,
} from "@opencode/client";
import { usageNews, type Bill, type Fault, type ServerEvent, type SessionNews } from "../driver.ts";

export function eventsOf(event: EventSubscribeOutput): ServerEvent[] {
  if (event.type === "server.connected") return [{ type: "connected" }];
  const session = "sessionID" in event.data && event.data.sessionID;
  return typeof session === "string" ? newsOf(event).map((news) => ({ ...news, session })) : [];
}

function newsOf(event: EventSubscribeOutput): SessionNews[] {
  switch (event.type) {
    case "session.created":
      return event.data.parentID ? [{ type: "born", parent: event.data.parentID }] : [];
    case "session.step.started":
    case "session.compaction.started":
      return [{ type: "asking" }];
    case "session.reasoning.started":
      return [{ type: "activity", activity: { kind: "thinking" } }];
    case "session.text.started":
    case "session.tool.input.started":
      return [{ type: "activity", activity: { kind: "writing" } }];
    case "session.text.delta":
    case "session.reasoning.delta":
    case "session.tool.input.delta":
    case "session.compaction.delta":
      return [{ type: "activity" }];
    case "session.retry.scheduled":
      return [{ type: "retry", message: event.data.error.message, until: event.data.at }];
    case "session.text.ended":
      return [{ type: "text", id: event.id, text: event.data.text }];
    case "session.step.ended":
    case "session.step.failed":
      return usageNews(event.data.assistantMessageID, event.data);
    case "session.compaction.ended":
    case "session.compaction.failed":
      return compactionNews(event.data);
    case "session.tool.success":
      return [{ type: "tool.ended", call: event.data.id }];
    case "session.tool.failed":
      return [{ type: "tool.ended", call: event.data.id, error: event.data.error.message }];
    case "permission.asked":
      return [permissionNews(event.data)];
    case "session.execution.succeeded":
    case "session.execution.failed":
    case "session.execution.interrupted":
      return [{ type: "idle" }];
    default:
      return [];
  }
}

export function messageNews(message: SessionMessageInfo): SessionNews[] {
  if (message.type === "compaction" && message.status !== "running") return compactionNews(message);
  if (message.type !== "assistant") return [];
  const ended = message.content.flatMap((part): SessionNews[] => {
    if (part.type !== "tool" || (part.state.status !== "completed" && part.state.status !== "error")) return [];
    return [{ type: "tool.ended", call: part.id, error: "error" in part.state ? part.state.error.message : undefined }];
  });
  return [...ended, ...usageNews(message.id, message)];
}

/** Its event and its message have no id in common, so its figures stand for one. */
function compactionNews(bill: Bill): SessionNews[] {
  return usageNews(`compaction ${bill.tokens?.input} ${bill.tokens?.output} ${bill.cost}`, bill);
}

export function permissionNews({ id, source }: PermissionRequest): SessionNews {
  return { type: "permission", request: id, call: source?.id };
}

export function faultOf({ type, message, status }: SessionStructuredError): Fault {
  return { name: type, message, status };
}
