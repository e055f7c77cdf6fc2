import type { Plan, StepPlan } from "./plan.ts";
import type { Problem } from "./problem.ts";
import type { Proof } from "./proof.ts";
import type { PermissionMode, Question } from "./questions.ts";
import type { Usage } from "./usage.ts";

/** The version of the run folder's files. */
export const FORMAT_VERSION = 1;

/** `completed` says that every step ran. Whether the work is done is the verdict's to say. */
export type RunStatus = "running" | "completed" | "failed" | "interrupted";

export interface RunState {
  id: string;
  /** The PRD's first line. */
  title: string;
  status: RunStatus;
  startedAt: number;
  updatedAt: number;
  /** When the run last reached its end. */
  completedAt?: number;
  clock: Clock;
  owner: Owner;
  repository: Repository;
  plan: Plan;
  steps: StepState[];
  usage: Usage;
  mode: PermissionMode;
  /** The mode that takes effect in a moment. */
  nextMode?: PermissionMode;
  questions: Question[];
  /** The permission patterns answered with `always`. */
  alwaysAllowed: string[];
  app: "stopped" | "starting" | "running";
  proof: Proof;
  /** The run's last commit, or the one it started from. */
  head: string;
  deniedChecks?: string[];
  /** Files that stay uncommitted, by path. */
  uncommitted: Record<string, UncommittedReason>;
  included?: Included;
  /** The latest lines only. The journal has them all. */
  feed: FeedLine[];
  problem?: Problem;
  /** The one commit that `archer finish` made. */
  squashed?: string;
  /** How many events this state holds. */
  sequence: number;
}

/** What `--include-dirty` took in. */
export interface Included {
  /** The step whose commit takes the files. */
  step: string;
  files: string[];
  /** Holds the files as the user left them, so that a rewind can give them back. It is on no branch. */
  commit: string;
}

/** The process that drives a run. The start time tells it from a later process with the same id. */
export interface Owner {
  pid: number;
  started: string;
}

export interface Repository {
  /** The checkout that the run was started in. */
  root: string;
  /** Where the agents work: the root, or the worktree of a `--worktree` run. */
  directory: string;
  branch: string;
  baseRef: string;
  /** The merge base, pinned at the start. */
  base: string;
  /** HEAD at the start. */
  start: string;
}

/** Time at work across resumes. While it runs, the time since `since` is still to be added. */
export interface Clock {
  elapsedMs: number;
  since?: number;
}

export type StepStatus = "pending" | "running" | "done" | "failed" | "interrupted" | "skipped" | "dropped";

export interface StepState {
  name: string;
  plan: StepPlan;
  status: StepStatus;
  startedAt?: number;
  endedAt?: number;
  clock: Clock;
  /** Counts on across follow-ups and resumes, and numbers the transcripts. */
  attempt: number;
  model?: string;
  session?: SessionRef;
  usage: Usage;
  activity?: Activity & { since: number };
  todos: Todo[];
  /** The files that the step wrote and that are not committed yet, relative to the root. */
  written: string[];
  /** One, and one more for each follow-up that changed something. */
  commits: StepCommit[];
  /** A parallel step's commit, made in its worktree, that waits for its turn to be merged. */
  parkedCommit?: StepCommit;
  /** The session has the PRD and the other inputs. */
  briefed: boolean;
  /** The agent has answered its latest prompt, so only the commit is left to do. */
  answered: boolean;
  /** The headline of the work that is not committed yet. */
  headline?: string;
  /** What the step is asked next, when it has been reopened. */
  followUp?: string;
  /** How often this step has sent its findings to the implementer. */
  fixRound: number;
  /** For a fix step: the step whose findings it mends. */
  fixes?: string;
  hasReport: boolean;
  /** Its work was committed although the agent had not finished. */
  unfinished?: boolean;
  /** One line: the report's headline, a gate's outcome, or why the step was skipped. */
  summary?: string;
  problem?: Problem;
}

export interface SessionRef {
  id: string;
  directory: string;
}

export interface Activity {
  kind: "preparing" | "thinking" | "writing" | "tool" | "retrying" | "checking" | "committing";
  detail?: string;
  /** For `retrying`: when the next try is due. */
  until?: number;
}

export interface Todo {
  text: string;
  status: "pending" | "active" | "done" | "cancelled";
}

export interface StepCommit {
  id: string;
  parent: string;
  subject: string;
  files: FileChange[];
}

export interface FileChange {
  path: string;
  status: "added" | "modified" | "deleted" | "renamed";
  /** For `renamed`. */
  oldPath?: string;
  binary: boolean;
  additions: number;
  deletions: number;
}

export type UncommittedReason = "user" | "check" | "submodule" | "ignored";

export type Tone = "plain" | "muted" | "good" | "warning" | "bad";

export interface FeedLine {
  /** The event's place in the journal, which serves as a key. */
  sequence: number;
  at: number;
  step?: string;
  tone: Tone;
  /** Untrusted, and may span lines. */
  text: string;
}

/** Both names of a renamed file. */
export function pathsOf({ path, oldPath }: Pick<FileChange, "path" | "oldPath">): string[] {
  return oldPath === undefined ? [path] : [oldPath, path];
}

/** Whether a file's change can be reverted in parts. */
export function hasHunks({ status, binary }: FileChange): boolean {
  return !binary && (status === "modified" || status === "renamed");
}
