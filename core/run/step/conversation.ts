import { readFile, writeFile } from "node:fs/promises";
import type { Session } from "../../opencode/index.ts";
import { failedAttempt, restateRequest, roleOf, type Objection } from "../../prompts/index.ts";
import { ArcherError, paragraphs } from "../../protocol/index.ts";
import { ifExists } from "../../system/files.ts";
import { stepOf, type AgentStep, type RunContext, type Workspace } from "../context.ts";
import { Attempt, type Failure, type Message } from "./attempt.ts";
import { budgetExcess } from "./budget.ts";
import { gatherFollowUp, gatherInputs } from "./inputs.ts";
import { recordAnswer, recordReview } from "./report.ts";

/** A step's session across its attempts and fallback models. */
export class Conversation {
  private readonly run: RunContext;
  private readonly name: string;
  private readonly workspace: Workspace;
  /** The model at work, then its fallbacks. */
  private readonly models: string[];
  private attemptsUsed = 0;
  private needsNewSession: boolean;
  private deliveredInputs = false;

  constructor(run: RunContext, name: string, workspace: Workspace) {
    this.run = run;
    this.name = name;
    this.workspace = workspace;
    const { plan, session } = this.step;
    this.models = [...new Set([plan.model, ...plan.fallbackModels])];
    this.needsNewSession = session?.directory !== workspace.root;
  }

  get hasAttemptsLeft(): boolean {
    return this.attemptsUsed < this.step.plan.maxAttempts;
  }

  /** Prompts the agent and waits until it has answered. Rejects when no attempt and no model is left. */
  async work(objection?: Objection): Promise<void> {
    let failed: Objection | undefined;
    for (;;) {
      const failure = await this.attempt(objection, failed);
      if (!failure) return;
      const { code, message, ...details } = failure.problem;
      if (failure.retry === "new-session") this.needsNewSession = true;
      if (failure.retry === "never" || !this.hasAttemptsLeft) {
        if (this.models.length === 1) throw new ArcherError(code, message, details);
        this.models.shift();
        this.attemptsUsed = 0;
      }
      failed = failedAttempt(message);
    }
  }

  private get step(): AgentStep {
    return stepOf(this.run, this.name) as AgentStep;
  }

  private async attempt(objection: Objection | undefined, failed: Objection | undefined): Promise<Failure | undefined> {
    const { run, name } = this;
    const excess = budgetExcess(run.recorder.state);
    if (excess) throw excess;
    const [model, number] = [this.models[0]!, this.step.attempt + 1];
    this.attemptsUsed++;
    run.recorder.emit({
      type: "step.attempt",
      step: name,
      attempt: number,
      model,
      reason: (failed ?? objection)?.reason,
    });
    const attempt = new Attempt(run, this.step, this.workspace, { model, hasFallback: this.models.length > 1 });
    let session: Session | undefined;
    try {
      // A new session needs everything, which is gathered while it opens.
      const everything = this.needsNewSession ? gatherInputs(run, this.step, this.workspace) : undefined;
      everything?.catch(() => {});
      session = await this.open(attempt);
      const inputs = await (everything ?? this.inputs(objection ?? failed));
      const answer = await attempt.prompt(session, {
        ...inputs,
        text: paragraphs(inputs.text, failed?.text, objection?.text),
      });
      // Only what comes from the provider shows that the prompt was stored.
      this.deliveredInputs ||= typeof answer === "string" || ["model", "no-login"].includes(answer.problem.code);
      if (typeof answer !== "string") return answer;
      await this.report(attempt, session, answer, objection);
      return undefined;
    } finally {
      if (session) void run.inBackground(saveTranscript(session, run.files.log(`${name}.${number}.json`)));
      await attempt.end(session);
    }
  }

  private async open(attempt: Attempt): Promise<Session> {
    const { run, step } = this;
    const role = roleOf(step.plan.agent, await ifExists(readFile(run.files.prompt(step.plan.agent), "utf8")));
    const session = await attempt.open(role, this.needsNewSession ? undefined : step.session?.id);
    this.needsNewSession = false;
    if (session.id === step.session?.id) return session;
    this.deliveredInputs = false;
    run.recorder.emit({
      type: "step.session",
      step: step.name,
      session: { id: session.id, directory: this.workspace.root },
    });
    return session;
  }

  /** Only what the session does not have yet. */
  private async inputs(objection: Objection | undefined): Promise<Message> {
    const { run, step, workspace } = this;
    if (this.deliveredInputs || (step.briefed && objection && step.followUp === undefined))
      return { text: "", files: [] };
    return step.briefed ? gatherFollowUp(run, step, workspace) : gatherInputs(run, step, workspace);
  }

  private async report(
    attempt: Attempt,
    session: Session,
    answer: string,
    objection: Objection | undefined,
  ): Promise<void> {
    const { run, name, workspace } = this;
    const fault = recordReview(run, name, workspace, answer);
    await recordAnswer(
      run,
      name,
      answer,
      objection?.reason ?? (this.step.followUp ? "as requested" : "after a resume"),
    );
    if (fault === undefined) return;
    const restated = await attempt.prompt(session, { text: restateRequest(fault), files: [] });
    if (typeof restated !== "string") return;
    recordReview(run, name, workspace, restated);
    await recordAnswer(run, name, restated, "the block, restated");
  }
}

async function saveTranscript(session: Session, file: string): Promise<void> {
  // A dead server has none to give, and the step's own failure says why.
  const transcript = await session.transcript().catch((error: unknown) => ({ unavailable: String(error) }));
  await writeFile(file, JSON.stringify(transcript));
}
