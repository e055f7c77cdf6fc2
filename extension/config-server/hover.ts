import {
  builtInAgent,
  chooseModel,
  expectationAt,
  fullAgentName,
  GATE,
  keyAt,
  listSteps,
  namesAt,
} from "../../core/config/authoring/index.ts";
import type { Inspection, KeyPath } from "../../core/config/authoring/index.ts";
import { oneLine } from "../../core/protocol/index.ts";
import { stepsAt, type OpenConfig } from "./open-config.ts";
import type { Spot } from "./spot.ts";

/** As Markdown. */
export function hoverText(spot: Spot, open: OpenConfig): string {
  const agent = agentAt(spot);
  const step = stepsAt(open, spot.at).find(({ at }) => at.every((segment, index) => spot.at[index + 3] === segment));
  const choice = step && !step.isGate && chooseModel(open.config, step.entry, open.file.scope);
  const pipeline = !spot.isKey && namesAt(spot.at) === "pipeline" && open.config.pipelines.get(spot.text)?.value;
  return [
    agent === undefined ? describeKey(spot.at) : describeAgent(open.config, agent),
    choice && `This step runs on **${plain(choice.model)}** (${choice.source}).`,
    pipeline &&
      `Steps: ${plain(
        listSteps(pipeline.steps)
          .map(({ name }) => name)
          .join(", "),
      )}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** The agent that is named here, in a step or where it is declared. */
export function agentAt({ at, isKey, text }: Spot): string | undefined {
  const namesAgent = isKey ? at.length === 2 && at[0] === "agents" : namesAt(at) === "agent";
  return namesAgent ? text : undefined;
}

export function describeKey(at: KeyPath): string | undefined {
  const key = keyAt(at);
  if (!key) return undefined;
  const otherwise = key.otherwise ? ` Default: ${key.otherwise}.` : "";
  return `**${key.name}**: ${expectationAt(at)}\n\n${key.description}${otherwise}`;
}

export function describeAgent(config: Inspection["config"], name: string): string | undefined {
  if (name === GATE) return `**${GATE}**\n\nA gate: the run waits for your review of the change so far.`;
  const fullName = fullAgentName(name);
  const settings = config.agents.get(fullName)?.value;
  if (!settings) return undefined;
  const description = settings.description ?? builtInAgent(name)?.description ?? "";
  const prompt = config.prompts.get(fullName)?.path ?? (builtInAgent(name) ? "built in" : "missing");
  return `**${plain(fullName)}**${settings.readOnly ? " (read-only)" : ""}\n\n${plain(description)}\n\nPrompt: ${plain(prompt)}`;
}

/** A project's text must not become a link or an image. */
function plain(text: string): string {
  return oneLine(text, 500).replaceAll(/[\\`*_[\]<>!&~]/g, "\\$&");
}
