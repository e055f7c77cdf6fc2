import type { RunCommand, RunState } from "../core/protocol/index.ts";
import type { Action } from "./actions.ts";

/** What an action applies to. A tree row is one, and so is what a webview sends. */
export interface Target {
  run: string;
  step?: string;
  /** One of the step's commits, where it has several. */
  commit?: string;
  file?: string;
  line?: number;
  question?: string;
  finding?: string;
  check?: string;
}

export const MOST_FILES_SHOWN = 12;

/** The state is sent several times a second, and a commit may hold thousands of files. */
export function withFewFiles(state: RunState): RunState {
  const few = <T>(files: T[]): T[] => files.slice(0, MOST_FILES_SHOWN + 1); // The last says that there are more.
  const steps = state.steps.map((step) => ({
    ...step,
    written: few(step.written),
    commits: step.commits.map((commit) => ({ ...commit, files: few(commit.files) })),
  }));
  return { ...state, steps };
}

export interface DashboardPage {
  view: "dashboard";
  state: RunState;
  /** This window drives the run, so it can answer its questions. */
  live: boolean;
  unsentComments: number;
}

export interface ReportPage {
  view: "report";
  run: string;
  step?: string;
  title: string;
  markdown: string;
}

export type Page = DashboardPage | ReportPage;

export type WebviewMessage =
  | { type: "ready" }
  | { type: "action"; action: Action; target: Target }
  | Extract<RunCommand, { type: "answer" }>;
