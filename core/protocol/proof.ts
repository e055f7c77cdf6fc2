export const SEVERITIES = ["critical", "high", "medium", "low"] as const;
export type Severity = (typeof SEVERITIES)[number];

export interface ReportedFinding {
  /** Unique in the run, and the same from step to step. */
  id: string;
  severity: Severity;
  title: string;
  /** Relative to the repository's root. */
  file?: string;
  line?: number;
  status: "open" | "fixed";
  /** The id that the step itself used, where that is another. */
  statedAs?: string;
}

export interface Finding extends Omit<ReportedFinding, "status"> {
  status: "open" | "fixed" | "dismissed";
  foundBy: string;
  fixedBy?: string;
  dismissal?: string;
}

export interface CriterionResult {
  id: string;
  status: "met" | "unmet" | "unverified";
  /** Only references that Archer found to exist, as `file` or `file:line`. */
  evidence: string[];
}

export interface Criterion extends CriterionResult {
  text: string;
  judgedBy?: string;
}

/** What one answer of a step said in its `archer` block. */
export interface Review {
  step: string;
  block: "given" | "missing" | "malformed";
  findings: ReportedFinding[];
  criteria: CriterionResult[];
}

export interface CheckResult {
  command: string;
  passed: boolean;
  timedOut: boolean;
  durationMs: number;
  /** The whole output, relative to the run folder. */
  log: string;
}

/** Every check, run on one tree. */
export interface CheckRound {
  /** Unset for the starting tree. For a change that no step made, words such as `your own change`. */
  step?: string;
  /** Identifies the content that was checked. */
  tree: string;
  results: CheckResult[];
  /** The user's own uncommitted files that were in the tree. */
  userEdits: string[];
}

export interface Check {
  command: string;
  /** `stale` means that the tree has been rewritten since the check ran. */
  status: "pending" | "green" | "red" | "stale";
  redAtStart: boolean;
  /** The step that turned it from green to red, while it stays red. */
  brokenBy?: string;
  userEdits: string[];
  last?: CheckResult;
}

export interface Proof {
  checks: Check[];
  findings: Finding[];
  criteria: Criterion[];
  /** The three lists above derive from these, so that a rewind or a drop can take a step's part out. */
  rounds: CheckRound[];
  reviews: Review[];
  dismissals: Record<string, string>;
}

export function isBlocking(finding: Finding): boolean {
  return finding.status === "open" && (finding.severity === "critical" || finding.severity === "high");
}
