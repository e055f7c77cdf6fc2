// Runs inside OpenCode 2.x.
import { join } from "node:path";
import { askArcher } from "./ask-archer.ts";
import type { ToolInput } from "./messages.ts";
import { withoutSecretFiles } from "./search-results.ts";
import { changeEnv, requireBash } from "./shell.ts";

interface Hooks<Name, Event> {
  hook(name: Name, listener: (event: Event) => unknown): Promise<unknown>;
}

interface Context {
  location: { directory: string };
  tool: Hooks<"execute.before" | "execute.after", ToolEvent>;
  permission: Hooks<"evaluate", { sessionID: string; source?: { id: string }; effect: string }>;
  shell: Hooks<"create.before", { command: string; shell: string; env: Record<string, string | undefined> }>;
  session: Hooks<"context", { sessionID: string; system: SystemPart[]; options: { temperature?: number } }>;
}

interface ToolEvent {
  sessionID: string;
  id: string;
  tool: string;
  input: ToolInput;
  result?: { content: { text: string }[] };
}

interface SystemPart {
  type: "text";
  text: string;
  metadata?: { experimental?: { instructions?: { text: string }[] } };
}

async function setup({ location: { directory }, tool, permission, shell, session }: Context): Promise<void> {
  /** The input of each open call that Archer has allowed. */
  const allowed = new Map<string, ToolInput>();
  await tool.hook("execute.before", async (event) => {
    const question = { directory, session: event.sessionID, call: event.id, tool: event.tool, input: event.input };
    const changes = await askArcher("tool", question);
    event.input = { ...event.input, ...changes };
    if (changes) allowed.set(`${event.sessionID}/${event.id}`, event.input);
  });
  await tool.hook("execute.after", ({ sessionID, id, tool: name, input, result }) => {
    allowed.delete(`${sessionID}/${id}`);
    if (name === "grep" && result)
      result.content = result.content.map((part) => ({ ...part, text: withoutSecretFiles(part.text, input) }));
  });
  // Saves OpenCode's own question, whose answer is known. A deny never comes here.
  await permission.hook("evaluate", (event) => {
    if (event.effect === "ask" && allowed.has(`${event.sessionID}/${event.source?.id}`)) event.effect = "allow";
  });
  await session.hook("context", async ({ sessionID, system, options }) => {
    const { role, isBare, temperature } = await askArcher("request", { directory, session: sessionID });
    if (temperature !== undefined) options.temperature = temperature;
    if (!role) return;

    const [base, ...rest] = system.map((part) => ({ ...part, text: pruned(part, directory) }));
    const own: SystemPart = { type: "text", text: role };
    system.splice(0, system.length, ...(isBare ? [own] : [base!, own, ...rest.filter(({ text }) => text)]));
  });
  const { shellEnv, agentEnv } = await askArcher("hello", { directory });
  await shell.hook("create.before", (event) => {
    changeEnv(event.env, shellEnv);
    if (![...allowed.values()].some(({ command }) => command === event.command)) return;
    requireBash(event.shell);
    changeEnv(event.env, agentEnv);
  });
}

/** Without the repository's AGENTS.md, which Archer attaches, and without advice that does not hold under Archer. */
function pruned({ text, metadata }: SystemPart, directory: string): string {
  const sections = metadata?.experimental?.instructions ?? [];
  const attached = sections
    .flatMap((section) => section.text.split(/^(?=Instructions from: )/m))
    .find((file) => file.startsWith(`Instructions from: ${join(directory, "AGENTS.md")}\n`));
  return text.replace(attached ?? "", "").replace(/^.*approved for external access.*\n?/gm, "");
}

export default { id: "archer", setup };
