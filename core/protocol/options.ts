import type { PermissionMode } from "./questions.ts";

/** What a host may choose for one run. Each is a flag of the `archer` command, and beats the config. */
export interface RunOptions {
  pipeline?: string;
  only?: string[];
  skip?: string[];
  model?: string;
  /** Takes the place of the models that the user's OpenCode lacks, and of no others. */
  substituteModel?: string;
  maxAttempts?: number;
  maxCost?: number;
  base?: string;
  files?: string[];
  includeDirty?: boolean;
  worktree?: boolean;
  keepRunDir?: boolean;
  humanReview?: boolean;
  mode?: PermissionMode;
  smartModel?: string;
  /** False skips the repository's pre-commit hook. */
  verify?: boolean;
  checks?: boolean;
  strict?: boolean;
  /** Files whose secret alarm the user has looked at and found false. */
  acceptSecrets?: string[];
  appRunCommand?: string;
  appRun?: boolean;
  emulator?: string;
  interactiveModel?: string;
  interactiveVariant?: string;
}
