import { readFile, writeFile } from "node:fs/promises";
import type { Attachment } from "../../opencode/index.ts";
import { briefingText, CONTINUE_REQUEST, followUpText, type Briefing } from "../../prompts/index.ts";
import type { RunState, StepState } from "../../protocol/index.ts";
import { ifExists } from "../../system/files.ts";
import { readRuleFiles, textAttachment } from "../attachments.ts";
import { outputsOf } from "../checks.ts";
import { groupOf, isAgentStep, stepsBefore, type AgentStep, type RunContext, type Workspace } from "../context.ts";
import type { Message } from "./attempt.ts";

type Input = [attachment: Attachment, role: string];

/** Everything that a new session needs. What is the same for every step comes first, for the provider's cache. */
export async function gatherInputs(run: RunContext, step: AgentStep, workspace: Workspace): Promise<Message> {
  const [rules, reports, diff] = await Promise.all([
    readRuleFiles([workspace.root, run.origin.root]),
    reportInputs(run, reportsFor(run.recorder.state, step)),
    diffInput(run, step, workspace, step.plan.diff || step.followUp !== undefined),
  ]);
  const sameAs = (one: Attachment) => (other: Attachment) => Buffer.compare(one.content, other.content) === 0;
  const inputs: Input[] = [
    ...(run.prd ? [[textAttachment("prd.md", run.prd), "the feature description (PRD)"] satisfies Input] : []),
    ...rules.map((file): Input => [file, "the repository's rules, which you follow"]),
    ...run.attachments.filter((file) => !rules.some(sameAs(file))).map((file): Input => [file, "attached by the user"]),
    ...reports,
    ...diff,
  ];
  return { text: briefingText(await briefing(run, step, inputs, step.followUp)), files: inputs.map(([file]) => file) };
}

/** For a session that goes on: after an interruption, or with a request and what has changed since. */
export async function gatherFollowUp(run: RunContext, step: AgentStep, workspace: Workspace): Promise<Message> {
  if (step.followUp === undefined) return { text: CONTINUE_REQUEST, files: [] };
  const partners = run.recorder.state.steps.filter(({ name, fixes }) => fixes === step.name || name === step.fixes);
  const inputs = [...(await reportInputs(run, partners)), ...(await diffInput(run, step, workspace, true))];
  return { text: followUpText(await briefing(run, step, inputs, step.followUp)), files: inputs.map(([file]) => file) };
}

/** The steps whose reports this one gets. One that was skipped or dropped gives way to the one before it. */
export function reportsFor(state: RunState, step: AgentStep): StepState[] {
  const earlier = stepsBefore(state, step).filter(({ hasReport, status }) => hasReport && status !== "dropped");
  const { reports } = step.plan;
  if (step.fixes) return earlier.filter(({ name }) => name === step.fixes);
  if (reports === "all") return earlier;
  if (reports === "none") return [];
  if (reports !== "previous") return earlier.filter(({ name }) => reports.includes(name));
  const nearest = earlier.findLast((other) => isAgentStep(other) && !other.fixes);
  const first = earlier.find(
    (other) => other === nearest || (nearest && groupOf(other) !== undefined && groupOf(other) === groupOf(nearest)),
  );
  return first ? earlier.slice(earlier.indexOf(first)) : earlier;
}

async function reportInputs({ files }: RunContext, steps: StepState[]): Promise<Input[]> {
  const inputs = steps.map(async ({ name, plan }): Promise<Input[]> => {
    const report = await ifExists(readFile(files.report(name), "utf8"));
    const role = plan.kind === "gate" ? "the user's review" : `the report of the step "${name}"`;
    return report === undefined ? [] : [[textAttachment(`${name}.report.md`, report), role]];
  });
  return (await Promise.all(inputs)).flat();
}

async function diffInput(run: RunContext, step: AgentStep, { git }: Workspace, isWanted: boolean): Promise<Input[]> {
  const stored = run.changeSoFar.text(git, run.files.diff(step.name, "full")).then(async (diff) => {
    if (step.followUp === undefined || !step.hasReport) await writeFile(run.files.diff(step.name, "pre"), diff);
    return diff;
  });
  if (!isWanted) void run.inBackground(stored);
  const diff = isWanted && (await stored);
  return diff ? [[textAttachment("change.diff", diff), "the whole change so far"]] : [];
}

async function briefing(run: RunContext, step: AgentStep, inputs: Input[], request?: string): Promise<Briefing> {
  const { proof } = run.recorder.state;
  const broken = proof.checks.filter(({ status, brokenBy }) => status === "red" && brokenBy && brokenBy !== step.name);
  const outputs = await outputsOf(run, broken);
  return {
    step: step.name,
    readOnly: step.plan.readOnly,
    attachments: inputs.map(([{ name }, role]) => [name, role]),
    proof,
    redOutput: Object.fromEntries(outputs.map(({ command, excerpt }) => [command, excerpt])),
    written: step.written,
    request,
  };
}
