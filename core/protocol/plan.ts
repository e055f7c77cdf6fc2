/** The pipeline and the settings of a run, frozen at its start. */
export interface Plan {
  pipeline: string;
  steps: StepPlan[];
  /** The implementer as configured, which does the fix rounds and the changes requested after a run. */
  fixer: AgentStepPlan;
  settings: PlanSettings;
}

export type StepPlan = AgentStepPlan | GateStepPlan;

export interface GateStepPlan {
  kind: "gate";
  name: string;
}

export interface AgentStepPlan {
  kind: "agent";
  name: string;
  /** The agent's full name, such as `security-auditor`. */
  agent: string;
  model: string;
  fallbackModels: string[];
  temperature?: number;
  readOnly: boolean;
  maxAttempts: number;
  timeoutMs: number;
  reports: "previous" | "all" | "none" | string[];
  diff: boolean;
  fixRounds: number;
  when?: { changed: string[] };
  /** Neighbours with the same number run at once. */
  group?: number;
}

export interface PlanSettings {
  baseRef?: string;
  maxCost?: number;
  judgeModel: string;
  /** Unset means the model of the step under review. */
  interactiveModel?: string;
  appRunCommand?: string;
  emulator?: string;
  permissions: { allow: string[]; deny: string[] };
  attachments: Sourced[];
  /** Unset means that Archer finds the repository's own. */
  checks?: Sourced[];
  /** Bounds one check, and the pre-commit hook. */
  checkTimeoutMs: number;
  worktree: { copy: string[]; setup?: string };
  /** The commands above that the project's file supplied. They are shown at the start and are under the denylist. */
  projectCommands: { purpose: "app" | "check" | "setup"; command: string }[];
  verify: boolean;
  strict: boolean;
  keepRunDir: boolean;
  acceptSecrets: string[];
}

export type Origin = "flag" | "project" | "global" | "built-in";

export interface Sourced {
  value: string;
  origin: Origin;
}

export const IMPLEMENTER = "implementer";
