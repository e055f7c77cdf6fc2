import { GATE } from "../pipeline/built-ins.ts";
import { fixRoundsOf, listSteps, stepOfAgent, type ListedStep } from "../pipeline/steps.ts";
import { nearestName } from "../system/nearest.ts";
import { quoted, type Flaw, type KeyPath } from "./mistakes.ts";
import { nameKey } from "./names.ts";
import type { StepEntry } from "./schema.ts";

const MOST_STEPS = 100;
const FOLLOW_UP_NAME = /^changes(-\d+)?$/;

export function* checkSteps(at: KeyPath, entries: StepEntry[], agents: ReadonlySet<string>): Generator<Flaw> {
  const steps = listSteps(entries);
  if (steps.length > MOST_STEPS) {
    yield { at, onKey: true, message: `This pipeline has ${steps.length} steps, and the limit is ${MOST_STEPS}.` };
    return;
  }
  for (const step of steps) {
    const flaws = [
      step.isGate ? gateFlaws(step) : agentFlaws(step, agents),
      nameFlaws(step, steps),
      reportFlaws(step, steps),
    ];
    for (const some of flaws) for (const flaw of some) yield { ...flaw, at: [...at, ...step.at, ...flaw.at] };
  }
}

/** The names that a step's `reports` may hold. */
export function earlierNames(position: number, steps: readonly ListedStep[]): string[] {
  return steps.filter((step) => step.position < position).flatMap((step) => [step.name, ...fixName(step)]);
}

function fixName({ name, entry }: ListedStep): string[] {
  return fixRoundsOf(entry) > 0 ? [`${name}-fix`] : [];
}

function* gateFlaws({ entry, inGroup }: ListedStep): Generator<Flaw> {
  if (inGroup) yield { at: ["agent"], message: `A group cannot hold a gate. Put ${GATE} before or after it.` };
  for (const key of Object.keys(entry)) {
    if (key !== "agent" && key !== "name") yield { at: [key], onKey: true, message: `A gate takes no "${key}".` };
  }
}

function* agentFlaws({ entry: { agent } }: ListedStep, agents: ReadonlySet<string>): Generator<Flaw> {
  if (agents.has(agent)) return;
  const suggestion = nearestName(agent, [...agents]);
  const hint = suggestion ? "" : ` Declare it under "agents", or use a built-in one.`;
  yield { at: ["agent"], message: `Unknown agent ${quoted(agent)}.${hint}`, suggestion };
}

function* nameFlaws(step: ListedStep, steps: readonly ListedStep[]): Generator<Flaw> {
  const key = nameKey(step.name);
  const flaw = (cause: string): Flaw => ({
    at: [step.entry.name === undefined ? "agent" : "name"],
    message: `The step name ${quoted(step.name)} ${cause}. Give this step another "name".`,
  });
  const twin = steps.find(({ name }) => nameKey(name) === key)!;
  const reviewer = steps.find((other) => fixName(other).some((name) => nameKey(name) === key));
  if (twin !== step) yield flaw(twin.name === step.name ? "is used twice" : `differs from "${twin.name}" only in case`);
  else if (reviewer) yield flaw(`is taken by the fix rounds of "${reviewer.name}"`);
  else if (FOLLOW_UP_NAME.test(key)) yield flaw("is kept for the changes that you request after a run");
}

function* reportFlaws(step: ListedStep, steps: readonly ListedStep[]): Generator<Flaw> {
  if (!Array.isArray(step.entry.reports)) return;
  const earlier = earlierNames(step.position, steps);
  for (const [index, name] of step.entry.reports.entries()) {
    if (name === undefined || earlier.includes(name)) continue;
    const at = ["reports", index];
    const named = steps.find((other) => other.name === name);
    const meant = named ? undefined : nearestName(stepOfAgent(name, steps)?.name ?? name, earlier);
    if (!named) yield { at, message: `Unknown step ${quoted(name)}.`, suggestion: meant };
    else yield { at, message: `${quoted(name)} ${whyNoReport(step, named)}, so its report does not exist yet.` };
  }
}

function whyNoReport(step: ListedStep, named: ListedStep): string {
  if (named === step) return "is this step itself";
  return named.position === step.position ? "runs at the same time as this step" : "is a later step";
}
