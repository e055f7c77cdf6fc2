import type { Target } from "../../webview/messages.ts";

/** The buttons of a comment thread hand the thread to their command. */
export const threadTargets = new WeakMap<object, Target>();
