import type { Checkout, GitSettings } from "../git/index.ts";
import type { Attachment, OpenCode } from "../opencode/index.ts";
import {
  findStep,
  type AgentStepPlan,
  type Launch,
  type Launched,
  type RunState,
  type StepState,
} from "../protocol/index.ts";
import type { Recorder, RunFiles } from "../runs/index.ts";
import type { Env } from "../system/home.ts";
import type { Questions } from "./questions.ts";
import type { ChangeSoFar } from "./step/change-so-far.ts";

/** What a host lends to its runs. */
export interface Services {
  env: Env;
  opencode: OpenCode;
  /** How the user's app gets a terminal at a gate. */
  launchApp?: (launch: Launch) => Launched;
  /** Without `launchApp`: gets each line that the app prints. */
  onAppOutput?: (line: string) => void;
}

/** A run's journal and folder, whether it is live or not. */
export interface RunRecord {
  recorder: Recorder;
  files: RunFiles;
}

/** What every part of a live run works with. The state is the recorder's, and nowhere else. */
export interface RunContext extends Services, RunRecord, GitSettings {
  questions: Questions;
  changeSoFar: ChangeSoFar;
  /** Whether someone can answer a question. */
  interactive: boolean;
  prd: string;
  attachments: Attachment[];
  /** The checkout that the run was started in. */
  origin: Checkout;
  /** Where the run's branch is checked out. */
  workspace: Workspace;
  /** Aborts when the run is to end early. */
  signal: AbortSignal;
  /** Ends the run early: as failed, or without an error as interrupted. */
  halt(error?: unknown): void;
  /** Work that nothing waits for but the run's end. If it fails, the run does. */
  inBackground(work: Promise<unknown>): Promise<void>;
}

/** A working tree in which an agent works. */
export interface Workspace extends Checkout {
  /** Unset in a parallel step's own worktree. */
  branch?: string;
  /** Resolves when the dependencies are in place, so that commands can run. */
  provisioned: Promise<void>;
  /** Resolves when no check is running on the tree, so that it may change. */
  checked: Promise<void>;
  /** Submodules that are not checked out here, so that git would not notice a file written into them. */
  emptySubmodules: string[];
}

export type AgentStep = StepState & { plan: AgentStepPlan };

export function workspaceOf(checkout: Checkout, branch?: string): Workspace {
  return { ...checkout, branch, provisioned: Promise.resolve(), checked: Promise.resolve(), emptySubmodules: [] };
}

export function stepOf({ recorder }: RunRecord, name: string): StepState {
  return findStep(recorder.state, name)!;
}

export function isAgentStep(step: StepState): step is AgentStep {
  return step.plan.kind === "agent";
}

export function groupOf({ plan }: StepState): number | undefined {
  return plan.kind === "agent" ? plan.group : undefined;
}

/** The steps before this one, without those that run beside it. */
export function stepsBefore({ steps }: RunState, step: StepState): StepState[] {
  const earlier = steps.slice(
    0,
    steps.findIndex(({ name }) => name === step.name),
  );
  return earlier.filter((other) => groupOf(step) === undefined || groupOf(other) !== groupOf(step));
}
