import { pathToFileURL } from "node:url";
import type { CodeLens, Location } from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { builtInAgent, fullAgentName } from "../../core/config/authoring/index.ts";
import { BUILT_IN_PROMPT_SCHEME } from "./contract.ts";
import { agentAt } from "./hover.ts";
import { rangeOf, type OpenConfig } from "./open-config.ts";
import { spotsOf, type Spot } from "./spot.ts";

const LENSES = [
  { title: "$(play) Run this pipeline", command: "archer.runPrd" },
  { title: "Dry run", command: "archer.dryRun" },
];

/** The prompt of the agent that is named here. */
export function definitionOf(spot: Spot, { config }: OpenConfig): Location | undefined {
  const agent = fullAgentName(agentAt(spot) ?? "");
  const own = config.prompts.get(agent)?.path;
  const uri = own ? pathToFileURL(own).href : builtInAgent(agent) && `${BUILT_IN_PROMPT_SCHEME}:/${agent}.md`;
  const start = { line: 0, character: 0 };
  return uri ? { uri, range: { start, end: start } } : undefined;
}

export function runLenses(document: TextDocument, { root }: OpenConfig): CodeLens[] {
  return spotsOf(document.getText())
    .filter(({ at, isKey }) => isKey && at.length === 2 && at[0] === "pipelines")
    .flatMap((spot) =>
      LENSES.map((lens) => ({
        range: rangeOf(document, spot),
        command: { ...lens, arguments: [{ pipeline: spot.text, folder: root }] },
      })),
    );
}
