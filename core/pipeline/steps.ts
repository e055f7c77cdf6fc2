import type { KeyPath } from "../config/mistakes.ts";
import type { AgentStepEntry, StepEntry } from "../config/schema.ts";
import { builtInAgent, fullAgentName, GATE } from "./built-ins.ts";

/** A step of a pipeline, however it was written. */
export interface ListedStep {
  name: string;
  entry: AgentStepEntry;
  isGate: boolean;
  /** Its index in `steps`, which the members of a group share. */
  position: number;
  inGroup: boolean;
  /** From `steps` to the step. */
  at: KeyPath;
}

export function listSteps(entries: readonly StepEntry[] = []): ListedStep[] {
  let gates = 0;
  const listed = (written: string | AgentStepEntry, position: number, inside: KeyPath): ListedStep => {
    const entry = typeof written === "string" ? { agent: written } : written;
    const isGate = entry.agent === GATE;
    if (isGate) gates += 1;
    const name = entry.name ?? (isGate && gates > 1 ? `${GATE}-${gates}` : entry.agent);
    return { name, entry, isGate, position, inGroup: inside.length > 0, at: [position, ...inside] };
  };
  return entries.flatMap((entry, position) =>
    typeof entry === "object" && "parallel" in entry
      ? entry.parallel.flatMap((member, index) => listed(member, position, ["parallel", index]))
      : listed(entry, position, []),
  );
}

/** For a hint, where a step was called by its agent's name. */
export function stepOfAgent(agent: string, steps: readonly ListedStep[]): ListedStep | undefined {
  return steps.find(({ entry }) => fullAgentName(entry.agent) === fullAgentName(agent));
}

export function fixRoundsOf({ agent, fixRounds }: AgentStepEntry): number {
  return fixRounds ?? builtInAgent(agent)?.fixRounds ?? 0;
}
