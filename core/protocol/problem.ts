import type { ModelInfo } from "./models.ts";

/** Hosts choose the button or the offer that mends a problem by its code. */
export type ProblemCode =
  | "usage"
  | "config"
  | "repository"
  | "dirty-tree"
  | "locked"
  | "no-opencode"
  | "no-login"
  | "missing-models"
  | "model"
  | "server"
  | "timeout"
  | "budget"
  | "secret"
  | "hook"
  | "branch-switched"
  | "git"
  | "storage"
  | "refused"
  | "internal";

export interface FilePosition {
  path: string;
  /** Counted from 1, like the column. */
  line: number;
  column: number;
}

export interface Problem {
  code: ProblemCode;
  /** The cause. May span lines. */
  message: string;
  /** What the user can do about it. */
  cure?: string;
  /** For `dirty-tree` and `secret`. */
  files?: string[];
  /** For `config`: the first mistake. */
  position?: FilePosition;
  /** For `missing-models`. */
  models?: { missing: string[]; available: ModelInfo[] };
}

/** A failure that the user can understand and mend. It is shown without a stack trace. */
export class ArcherError extends Error {
  readonly problem: Problem;

  constructor(code: ProblemCode, message: string, details: Omit<Problem, "code" | "message"> = {}) {
    super(message);
    this.name = "ArcherError";
    this.problem = { ...details, code, message };
  }
}

const STORAGE_CURES: Record<string, string> = {
  ENOSPC: "Free some disk space and try again.",
  EDQUOT: "Free some disk space and try again.",
  EFBIG: "Raise the file size limit and try again.",
  EACCES: "Check the permissions of that path.",
  EPERM: "Check the permissions of that path.",
  EROFS: "Use a folder that can be written to.",
};

export function problemOf(error: unknown): Problem {
  if (error instanceof ArcherError) return error.problem;
  if (!(error instanceof Error)) return { code: "internal", message: String(error) };
  const cure = "code" in error ? STORAGE_CURES[String(error.code)] : undefined;
  return cure ? { code: "storage", message: error.message, cure } : { code: "internal", message: error.message };
}
