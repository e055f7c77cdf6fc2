import type { Answer, PermissionMode } from "./questions.ts";

/** What a host can tell a live run. A command that no longer applies is ignored. */
export type RunCommand =
  | { type: "answer"; question: string; answer: Answer }
  | { type: "setMode"; mode: PermissionMode }
  /** The next mode, which takes effect after two seconds, so that passing through auto-accept approves nothing. */
  | { type: "cycleMode" }
  /** At a gate: starts the app, or restarts it. */
  | { type: "startApp" }
  /** At a gate: the user is busy with it, so the app does not start by itself. */
  | { type: "holdApp" }
  | { type: "dismissFinding"; finding: string; reason: string }
  | { type: "stop" };
