export type PermissionMode = "off" | "auto" | "smart";

export const NEXT_MODE: Record<PermissionMode, PermissionMode> = { off: "auto", auto: "smart", smart: "off" };

/** What an agent is about to do. Paths are absolute. */
export type ToolRequest =
  | { kind: "shell"; command: string; cwd: string }
  | { kind: "write"; paths: string[] }
  | { kind: "read"; paths: string[] }
  | { kind: "fetch"; url: string }
  | { kind: "other"; tool: string; detail: string };

/** The agent hears the message of a refusal and carries on. */
export type Ruling =
  /** With `onlyReads`, a shell line is sure to change no file. */
  { allowed: true; onlyReads?: boolean } | { allowed: false; message: string };

interface Asked {
  id: string;
  step: string;
  askedAt: number;
}

export interface PermissionQuestion extends Asked {
  kind: "permission";
  /** The command, or a line such as `write /etc/hosts`. */
  action: string;
  reason: string;
  /** What `always` allows for the rest of the run. */
  patterns: string[];
}

export interface GateQuestion extends Asked {
  kind: "gate";
  /** The agent step whose report is shown and which gets the notes. */
  reviewedStep?: string;
  /** The change so far. */
  range: CommitRange;
}

/** Asked on resume about a step that was interrupted with uncommitted work. */
export interface RecoveryQuestion extends Asked {
  kind: "recovery";
  files: string[];
}

export type Question = PermissionQuestion | GateQuestion | RecoveryQuestion;

export interface CommitRange {
  from: string;
  to: string;
}

export interface LineComment {
  /** Relative to the repository's root. */
  file: string;
  line: number;
  endLine?: number;
  code: string;
  text: string;
}

export interface ChangeRequest {
  notes: string;
  comments: LineComment[];
}

export type PermissionAnswer = { choice: "once" } | { choice: "always" } | { choice: "reject"; note?: string };
export type GateAnswer = { choice: "approve" } | ({ choice: "changes" } & ChangeRequest) | { choice: "abort" };
export type RecoveryAnswer = { choice: "continue" } | { choice: "commit" };
export type Answer = PermissionAnswer | GateAnswer | RecoveryAnswer;

export const CHOICES: Record<Question["kind"], readonly Answer["choice"][]> = {
  permission: ["once", "always", "reject"],
  gate: ["approve", "changes", "abort"],
  recovery: ["continue", "commit"],
};
