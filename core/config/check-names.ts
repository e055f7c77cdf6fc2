import { BUILT_IN_AGENTS, builtInAgent, fullAgentName, GATE } from "../pipeline/built-ins.ts";
import { nearestName } from "../system/nearest.ts";
import { checkSteps } from "./check-steps.ts";
import type { Config } from "./merge.ts";
import { MOST_MISTAKES, quoted, type Flaw } from "./mistakes.ts";
import { isSafeName, SAFE_NAME } from "./names.ts";
import type { ConfigData } from "./schema.ts";

const BUILT_IN_NAMES = BUILT_IN_AGENTS.flatMap(({ name, shortName }) => [shortName, name]);

/** Every name that a step's `agent` may hold. */
export function agentNames(config: Config): string[] {
  return [...new Set([...BUILT_IN_NAMES, GATE, ...config.agents.keys()])];
}

/** What one file declares and refers to, against everything that is declared. It yields lazily, so a caller can stop. */
export function* checkNames(data: ConfigData, config: Config): Generator<Flaw> {
  const chosen = data.defaults?.pipeline;
  if (chosen !== undefined && !config.pipelines.has(chosen)) {
    const suggestion = nearestName(chosen, [...config.pipelines.keys()]);
    yield { at: ["defaults", "pipeline"], message: `Unknown pipeline ${quoted(chosen)}.`, suggestion };
  }
  for (const name of Object.keys(data.agents ?? {})) {
    const flaw = agentFlaw(name, data, config);
    if (flaw) yield { at: ["agents", name], onKey: true, ...flaw };
  }
  const agents = new Set(agentNames(config));
  for (const [name, { steps }] of Object.entries(data.pipelines ?? {})) {
    const at = ["pipelines", name];
    if (!isSafeName(name)) yield { at, onKey: true, message: `A pipeline needs ${SAFE_NAME}, not ${quoted(name)}.` };
    yield* checkSteps([...at, "steps"], steps, agents);
  }
}

export function firstFlaws(flaws: Iterable<Flaw>): Flaw[] {
  const first: Flaw[] = [];
  for (const flaw of flaws) if (first.push(flaw) === MOST_MISTAKES) break;
  return first;
}

function agentFlaw(name: string, data: ConfigData, config: Config): Omit<Flaw, "at"> | undefined {
  if (name === GATE) return { message: `"${GATE}" is the gate, and cannot be an agent.` };
  if (!isSafeName(name)) return { message: `An agent needs ${SAFE_NAME}, not ${quoted(name)}.` };
  const fullName = fullAgentName(name);
  if (fullName !== name && data.agents?.[fullName])
    return { message: `"${name}" and "${fullName}" are the same agent. Keep one of them.` };
  if (builtInAgent(name) || config.prompts.has(name)) return undefined;
  return {
    message: `The agent ${quoted(name)} has no prompt file. Create .archer/agents/${name}.md.`,
    missingPrompt: name,
    suggestion: nearestName(name, BUILT_IN_NAMES),
  };
}
