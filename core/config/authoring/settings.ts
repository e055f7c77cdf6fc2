import { builtInAgent, fullAgentName } from "../../pipeline/built-ins.ts";
import type { ConfigFile } from "../files.ts";
import type { Inspection } from "../load.ts";
import type { KeyPath } from "../mistakes.ts";
import { dataOf, parseYaml } from "../parse.ts";
import type { AgentEntry } from "../schema.ts";
import { valueAt } from "../validate.ts";
import { editText } from "./edit.ts";

/** Sets a key, or with undefined takes it out. A step changes between its short and its long form as needed. */
export function withSetting(text: string, at: KeyPath, value: unknown): string {
  const [above, key] = [at.slice(0, -1), at.at(-1)!];
  const holder = writtenAt(text, above);
  const isStep = typeof above.at(-1) === "number";
  if (value !== undefined) {
    const isShort = isStep && typeof holder === "string";
    return editText(
      text,
      isShort ? { kind: "set", at: above, value: { agent: holder, [key]: value } } : { kind: "set", at, value },
    );
  }
  if (writtenAt(text, at) === undefined) return text;
  const edited = editText(text, { kind: "remove", at });
  const { agent, ...others } = (writtenAt(edited, above) ?? {}) as { agent?: unknown };
  const isBare = isStep && agent !== undefined && Object.keys(others).length === 0;
  return isBare ? editText(edited, { kind: "set", at: above, value: agent }) : edited;
}

/**
 * An agent in the project's file replaces the global one whole. So its first setting brings the global ones along,
 * and an entry that has lost its last setting goes, unless it is what declares the agent.
 */
export function withAgentSetting(
  text: string,
  { files }: Inspection,
  { scope }: ConfigFile,
  change: { agent: string; key: keyof AgentEntry; value: unknown },
): string {
  const find = (wanted: string): [string, AgentEntry] | undefined =>
    Object.entries(files.find((file) => file.scope === wanted)?.data.agents ?? {}).find(
      ([name]) => fullAgentName(name) === fullAgentName(change.agent),
    );
  const [own, inherited] = [find(scope), scope === "project" ? find("global") : undefined];
  const at = ["agents", own?.[0] ?? change.agent];
  if (!own && change.value === undefined) return text;
  if (!own) return withSetting(text, at, { ...inherited?.[1], [change.key]: change.value });
  const edited = withSetting(text, [...at, change.key], change.value);
  const isEmpty = Object.keys(writtenAt(edited, at) ?? {}).length === 0;
  return isEmpty && (inherited || builtInAgent(change.agent)) ? withSetting(edited, at, undefined) : edited;
}

function writtenAt(text: string, at: KeyPath): unknown {
  return valueAt(dataOf(parseYaml(text)), at);
}
