import { dirname } from "node:path";
import {
  decide,
  describeRequest,
  judgeQuery,
  loadPolicy,
  readJudgement,
  type Decision,
} from "../../permissions/index.ts";
import { problemOf, type Decider, type Ruling, type ToolRequest } from "../../protocol/index.ts";
import type { RunContext, Workspace } from "../context.ts";
import { recordUsage } from "./budget.ts";

const JUDGE_TIMEOUT_MS = 60_000;

interface Case {
  step: string;
  workspace: Workspace;
  request: ToolRequest;
  signal: AbortSignal;
}

interface Outcome {
  allowed: boolean;
  by: Decider;
  reason?: string;
}

/** The rules first, then the mode, then the user. Whatever the rules did not plainly allow is logged. */
export async function ruleOn(run: RunContext, matter: Case): Promise<Ruling> {
  const decision = decideNow(run, matter);
  if (decision.effect === "allow") return { allowed: true, onlyReads: decision.onlyReads };
  const outcome: Outcome | undefined =
    decision.effect === "deny"
      ? { allowed: false, by: "rule", reason: decision.reason }
      : await settle(run, matter, decision);
  if (!outcome) return { allowed: false, message: "The step was stopped." };
  const action = describeRequest(matter.request, matter.workspace.root);
  run.recorder.emit({ type: "permission.decided", step: matter.step, action, ...outcome });
  return outcome.allowed ? { allowed: true } : { allowed: false, message: refusal(outcome) };
}

function decideNow({ recorder, files, env, gitAliases }: RunContext, { step, request, workspace }: Case): Decision {
  const { plan, alwaysAllowed } = recorder.state;
  const readable = [files.report(step), files.diff(step, "full"), files.log(step)].map((file) => dirname(file));
  const rules = { ...plan.settings.permissions, always: alwaysAllowed };
  return decide(request, loadPolicy(workspace.root, { env, readable, gitAliases, ...rules }));
}

async function settle(
  run: RunContext,
  matter: Case,
  decision: Extract<Decision, { effect: "ask" }>,
): Promise<Outcome | undefined> {
  let { reason } = decision;
  if (run.recorder.state.mode === "smart" && !decision.touchesSecret) {
    const judgement = await judge(run, matter, reason);
    if (judgement.safe && run.recorder.state.mode === "smart")
      return { allowed: true, by: "judge", reason: judgement.reason };
    if (!judgement.safe) reason = `${reason}; the judge: ${judgement.reason}`;
  }
  return (
    settledUnasked(run, matter) ??
    (run.interactive ? askUser(run, matter, reason, decision.patterns) : { allowed: false, by: "nobody", reason })
  );
}

function settledUnasked(run: RunContext, matter: Case): Outcome | undefined {
  if (run.recorder.state.mode === "auto") return { allowed: true, by: "auto-accept" };
  return decideNow(run, matter).effect === "allow" ? { allowed: true, by: "user", reason: "always" } : undefined;
}

async function askUser(
  run: RunContext,
  matter: Case,
  reason: string,
  patterns: string[],
): Promise<Outcome | undefined> {
  const moot = new AbortController();
  let outcome: Outcome | undefined;
  // Auto-accept, or an `always` given to another question, also answers those that wait.
  const unsubscribe = run.recorder.subscribe(({ type }) => {
    if (type !== "mode.changed" && type !== "question.closed") return;
    outcome ??= settledUnasked(run, matter);
    if (outcome) moot.abort();
  });
  const draft = { step: matter.step, action: describeRequest(matter.request, matter.workspace.root), reason, patterns };
  const answer = await run.questions.ask("permission", draft, AbortSignal.any([matter.signal, moot.signal]));
  unsubscribe();
  if (!answer) return outcome;
  if (answer.choice === "reject") return { allowed: false, by: "user", reason: answer.note?.trim() || undefined };
  return { allowed: true, by: "user", reason: answer.choice };
}

async function judge(
  run: RunContext,
  { step, request, workspace, signal }: Case,
  reason: string,
): Promise<{ safe: boolean; reason: string }> {
  run.recorder.emit({
    type: "step.activity",
    step,
    activity: { kind: "checking", detail: "the judge looks at a request" },
  });
  const timeout = AbortSignal.timeout(JUDGE_TIMEOUT_MS);
  try {
    const result = await run.opencode.ask({
      ...judgeQuery(request, reason, workspace.root),
      directory: workspace.root,
      model: run.recorder.state.plan.settings.judgeModel,
      signal: AbortSignal.any([signal, timeout]),
    });
    recordUsage(run, step, result.usage);
    if (result.outcome === "answered") return readJudgement(result.text);
    if (result.outcome === "failed") return { safe: false, reason: `failed (${result.problem.message})` };
    return { safe: false, reason: timeout.aborted ? "gave no answer in time" : "was stopped" };
  } catch (error) {
    return { safe: false, reason: `failed (${problemOf(error).message})` };
  }
}

function refusal({ by, reason }: Outcome): string {
  const cause =
    by === "rule"
      ? `Archer denied this: ${reason}.`
      : by === "user"
        ? `The user rejected this${reason ? `, with the note: ${reason}` : "."}`
        : `This was rejected, since it needs the user's approval (${reason}) and nobody is there to ask.`;
  return `${cause}\nDo not try to get the same effect another way. Carry on without it, and mention it in your report if it matters.`;
}
