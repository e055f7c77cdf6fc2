import type { AgentStepPlan, Plan } from "./plan.ts";
import type { Problem } from "./problem.ts";
import type { CheckRound, Review } from "./proof.ts";
import type { Answer, PermissionMode, Question } from "./questions.ts";
import type {
  Activity,
  Included,
  Owner,
  Repository,
  RunState,
  RunStatus,
  SessionRef,
  StepCommit,
  Todo,
  Tone,
  UncommittedReason,
} from "./state.ts";
import type { Usage } from "./usage.ts";
import type { Verdict } from "./verdict.ts";

export interface RunStarted {
  type: "run.started";
  version: number;
  id: string;
  title: string;
  owner: Owner;
  repository: Repository;
  plan: Plan;
  mode: PermissionMode;
  checks: string[];
  /** Found in the repository, but under the denylist. */
  deniedChecks?: string[];
  criteria: string[];
}

export type RunLevelEvent =
  | RunStarted
  /** `criteria` comes with an amended PRD. */
  | { type: "run.resumed"; owner: Owner; plan: Plan; mode: PermissionMode; title?: string; criteria?: string[] }
  /** The verdict is there for readers of `--json`. The state derives its own, which a dismissal can change. */
  | { type: "run.ended"; status: Exclude<RunStatus, "running">; problem?: Problem; verdict?: Verdict }
  | ({ type: "run.rewound"; steps: string[] } & Rewritten)
  | { type: "run.squashed"; commit: string }
  /** The user has rebased or amended the run's commits. */
  | ({ type: "run.rebased" } & Rewritten)
  | ({ type: "step.dropped"; step: string } & Rewritten)
  | { type: "step.added"; plan: AgentStepPlan; followUp: string; before?: string }
  | { type: "fix.requested"; step: string; plan: AgentStepPlan; request: string; recheck: string }
  | { type: "mode.changed"; mode: PermissionMode }
  | { type: "mode.announced"; mode: PermissionMode }
  | { type: "question.asked"; question: Question }
  /** Without an answer, the question was withdrawn. */
  | { type: "question.closed"; question: string; answer?: Answer }
  | { type: "permission.decided"; step: string; action: string; allowed: boolean; by: Decider; reason?: string }
  | { type: "app.changed"; app: RunState["app"] }
  | { type: "checks.ran"; round: CheckRound }
  | { type: "review.recorded"; review: Review }
  /** The evidence for these criteria is no longer in the tree. */
  | { type: "evidence.lost"; criteria: string[] }
  | { type: "finding.dismissed"; finding: string; reason: string }
  | { type: "files.uncommitted"; step?: string; reason: UncommittedReason; files: string[] }
  | { type: "files.included"; included: Included }
  | { type: "files.settled"; files: string[] }
  | { type: "notice"; step?: string; tone: Tone; text: string };

export interface Rewritten {
  head: string;
  /** The commits that were replayed, as they are now, by their old ids. */
  commits: Record<string, StepCommit>;
}

export type Decider = "rule" | "user" | "auto-accept" | "judge" | "nobody";

export type StepEvent = { step: string } & (
  | { type: "step.started" }
  | { type: "step.attempt"; attempt: number; model: string; reason?: string }
  | { type: "step.session"; session: SessionRef }
  | { type: "step.activity"; activity: Activity }
  | { type: "step.tool"; tool: string; detail: string; error?: string }
  | { type: "step.text"; text: string }
  | { type: "step.todos"; todos: Todo[] }
  | { type: "step.usage"; usage: Usage }
  | { type: "step.wrote"; files: string[] }
  | { type: "step.writeFailed"; files: string[] }
  /** With `unfinished` the report is Archer's: the user took the work of an interrupted agent as it stood. */
  | { type: "step.reported"; summary: string; unfinished?: boolean }
  | { type: "step.parked"; commit: StepCommit }
  /** With `reopen` the step is to come again, as a gate does after notes. */
  | { type: "step.finished"; commit?: StepCommit; summary?: string; reopen?: boolean }
  | { type: "step.reopened"; followUp?: string }
  | { type: "step.skipped"; reason: string }
  | { type: "step.failed"; problem: Problem }
);

export type EventBody = RunLevelEvent | StepEvent;

/** One line of the journal, and of `--json`. `at` is in milliseconds since 1970. */
export type RunEvent = EventBody & { at: number };
