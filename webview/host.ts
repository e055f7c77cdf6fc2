import type { Action } from "./actions.ts";
import type { Target, WebviewMessage } from "./messages.ts";

declare function acquireVsCodeApi(): { postMessage(message: WebviewMessage): void };

export const host = acquireVsCodeApi();

export function act(action: Action, target: Target): void {
  host.postMessage({ type: "action", action, target });
}
