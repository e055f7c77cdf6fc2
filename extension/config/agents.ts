import { window, workspace, WorkspaceEdit } from "vscode";
import {
  builtInAgent,
  editText,
  fullAgentName,
  GATE,
  isSafeName,
  promptPath,
  SAFE_NAME,
  starterPrompt,
} from "../../core/config/authoring/index.ts";
import { ArcherError } from "../../core/protocol/index.ts";
import type { NewPrompt } from "../config-server/contract.ts";
import { editorUri } from "../paths.ts";
import { editDocument, inspect, pickTarget } from "./documents.ts";
import type { ConfigHost } from "./host.ts";

export async function addAgent(host: ConfigHost): Promise<void> {
  const target = await pickTarget(host);
  if (!target) return;
  const agent = await window.showInputBox({
    placeHolder: "The agent's name, such as api-reviewer",
    prompt: "A built-in agent's name gives you a copy of its prompt to change.",
    validateInput: (name) =>
      name === GATE ? `${GATE} is the gate.` : isSafeName(name) ? undefined : `It must be ${SAFE_NAME}.`,
  });
  if (!agent) return;
  const { config } = await inspect(target);
  if (!config.agents.has(fullAgentName(agent))) {
    const description = await window.showInputBox({ placeHolder: "What the agent is for (optional)" });
    if (description === undefined) return;
    await editDocument(target, (text) =>
      editText(text, { kind: "set", at: ["agents", agent], value: description ? { description } : {} }),
    );
  }
  const shortPath = promptPath(target.file, builtInAgent(agent)?.shortName ?? agent);
  const hasShortPath = config.prompts.get(fullAgentName(agent))?.path === shortPath;
  await createPrompt(host, { agent, path: hasShortPath ? shortPath : promptPath(target.file, fullAgentName(agent)) });
}

/** A file that is there already is only opened. */
export async function createPrompt(_: ConfigHost, { path, agent }: NewPrompt): Promise<void> {
  const builtIn = builtInAgent(agent) && (await import("../../core/index.ts")).builtInPrompt(fullAgentName(agent));
  const uri = editorUri(path);
  const change = new WorkspaceEdit();
  change.createFile(uri, { ignoreIfExists: true, contents: Buffer.from(builtIn ?? starterPrompt(agent)) });
  if (!(await workspace.applyEdit(change))) throw new ArcherError("storage", `${path} could not be created.`);
  await window.showTextDocument(uri, { preview: false });
}
