import { literalPattern } from "./patterns.ts";

interface Denial {
  effect: "deny";
  reason: string;
  /** Worktree set-up and a repository's own test scripts may install packages. */
  installs?: boolean;
}

export interface Doubt {
  effect: "ask";
  reason: string;
  /** What is in doubt: a command, or a line such as `read: /etc/hosts`. `always` patterns are matched against it. */
  subject: string;
  pattern: string;
  /** No judge may settle it. */
  touchesSecret?: boolean;
}

/** A request without any is allowed. */
export type Concern = Denial | Doubt;

export function doubt(reason: string, subject: string, pattern = literalPattern(subject)): Doubt {
  return { effect: "ask", reason, subject, pattern };
}

export function secretDoubt(reason: string, subject: string): Doubt {
  return { ...doubt(reason, subject), touchesSecret: true };
}
