import type { AssistantMessage, GlobalEvent, Part, PermissionRequest, SessionStatus } from "@opencode-ai/sdk/v2/client";
import { usageNews, type Fault, type ServerEvent, type SessionNews } from "../driver.ts";

export function eventsOf({ payload }: GlobalEvent): ServerEvent[] {
  if (payload.type === "server.connected") return [{ type: "connected" }];
  const session = "properties" in payload && "sessionID" in payload.properties && payload.properties.sessionID;
  return typeof session === "string" ? newsOf(payload).map((news) => ({ ...news, session })) : [];
}

function newsOf(event: GlobalEvent["payload"]): SessionNews[] {
  switch (event.type) {
    case "session.created": {
      const parent = event.properties.info.parentID;
      return parent ? [{ type: "born", parent }] : [];
    }
    case "session.status":
      return [statusNews(event.properties.status)];
    case "session.error":
      return event.properties.error ? [{ type: "fault", fault: faultOf(event.properties.error) }] : [];
    case "message.part.delta":
      return [{ type: "activity" }];
    case "message.part.updated":
      return partNews(event.properties.part);
    case "permission.asked":
      return [permissionNews(event.properties)];
    default:
      return [];
  }
}

function statusNews(status: SessionStatus): SessionNews {
  if (status.type === "idle") return { type: "idle" };
  if (status.type === "busy") return { type: "asking" };
  return { type: "retry", message: status.message, until: status.next };
}

export function partNews(part: Part): SessionNews[] {
  switch (part.type) {
    case "step-finish":
      return usageNews(part.id, part);
    case "reasoning":
      return [{ type: "activity", activity: { kind: "thinking" } }];
    case "text":
      // The text of a prompt has no times.
      if (!part.time || part.synthetic) return [];
      return [
        part.time.end
          ? { type: "text", id: part.id, text: part.text }
          : { type: "activity", activity: { kind: "writing" } },
      ];
    case "tool": {
      const { state, callID: call } = part;
      if (state.status === "pending") return [{ type: "tool.arriving", call }];
      if (state.status === "running") return [{ type: "tool.arrived", call }];
      return [{ type: "tool.ended", call, error: state.status === "error" ? state.error : undefined }];
    }
    default:
      return [];
  }
}

export function permissionNews({ id, tool }: PermissionRequest): SessionNews {
  return { type: "permission", request: id, call: tool?.callID };
}

export function faultOf({ name, data }: NonNullable<AssistantMessage["error"]>): Fault {
  const { message = "", statusCode } = data as { message?: string; statusCode?: number };
  return { name, message, status: statusCode };
}
