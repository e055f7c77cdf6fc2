// Runs inside OpenCode 1.x.
import { AGENTS, READING } from "../agents.ts";
import type { Settings } from "../driver.ts";
import { isSettings, mergeSettings } from "../settings.ts";
import { askArcher } from "./ask-archer.ts";
import { BASE_PROMPT, SESSION_VARIABLE, type ToolInput } from "./messages.ts";
import { withoutSecretFiles } from "./search-results.ts";
import { changeEnv, requireBash } from "./shell.ts";

/** OpenCode's own are half of every request, and tell the agent how to commit and open pull requests. */
const DESCRIPTIONS: Record<string, string> = {
  bash: "Runs a shell command, without a terminal or input, in the repository or in `workdir`. Use `workdir` in place of `cd`. The default timeout is two minutes. Long output is cut and saved to a file that the result names. What you leave running is ended with your answer.",
  task: "Hands a task to a subagent and waits for its answer. It starts with none of your context, so say all that it needs and what it is to report. Use it for a wide search or an independent piece of work, not for a few known files. `task_id` goes on with an earlier one.",
  todowrite:
    "Replaces your to-do list, which the user sees. Use it for work of three or more steps. Keep one item in_progress, and mark each one completed as soon as it is.",
};

async function server({ directory }: { directory: string }): Promise<object> {
  const { settings, shellEnv, agentEnv } = await askArcher("hello", { directory });
  /** The commands that Archer has allowed, until they start. */
  const allowed = new Set<string>();
  let shell = "bash";
  return {
    config(config: Settings) {
      const merged = mergeSettings(config, settings);
      const reader = { permission: rulesForReading(merged.permission) };
      Object.assign(config, mergeSettings(merged, { agent: { [AGENTS.read]: reader } }));
    },
    async "tool.execute.before"(
      call: { tool: string; sessionID: string; callID: string },
      { args }: { args: ToolInput },
    ) {
      const question = { directory, session: call.sessionID, call: call.callID, tool: call.tool, input: args };
      const changes = await askArcher("tool", question);
      Object.assign(args, changes);
      if (!changes || call.tool !== "bash") return;
      requireBash(shell);
      allowed.add(`${call.sessionID}/${call.callID}`);
    },
    "tool.execute.after"({ tool, args }: { tool: string; args: ToolInput }, result: { output: string }) {
      if (tool === "grep") result.output = withoutSecretFiles(result.output, args);
    },
    // An answer that fills the context would be followed by "continue", and by an afterthought in its place.
    async "experimental.compaction.autocontinue"({ sessionID }: { sessionID: string }, next: { enabled: boolean }) {
      if (await askArcher("answered", { directory, session: sessionID })) next.enabled = false;
    },
    "shell.env"(
      { sessionID, callID }: { sessionID?: string; callID?: string },
      { env }: { env: Record<string, string | undefined> },
    ) {
      changeEnv(env, { ...shellEnv, [SESSION_VARIABLE]: sessionID ?? null });
      if (allowed.delete(`${sessionID}/${callID}`)) changeEnv(env, agentEnv);
    },
    "tool.definition"({ toolID }: { toolID: string }, tool: { description: string }) {
      const system = /^Be aware: OS.*Shell: (.*)/m.exec(tool.description);
      shell = system?.[1] ?? shell;
      if (DESCRIPTIONS[toolID]) tool.description = DESCRIPTIONS[toolID] + (system ? `\n${system[0]}` : "");
    },
    async "experimental.chat.system.transform"(
      { sessionID }: { sessionID?: string },
      { system }: { system: string[] },
    ) {
      if (!sessionID) return;
      const { role, isBare } = await askArcher("request", { directory, session: sessionID });
      // A request that only compacts the conversation has another prompt.
      if (!role || !system[0]?.startsWith(BASE_PROMPT)) return;
      system[0] = isBare ? role : `${BASE_PROMPT}\n\n${role}\n${system[0].slice(BASE_PROMPT.length)}`;
    },
    async "chat.params"(chat: { sessionID: string; model: Model }, params: { temperature?: number }) {
      const { temperature } = await askArcher("request", { directory, session: chat.sessionID });
      if (temperature !== undefined && chat.model.capabilities.temperature) params.temperature = temperature;
    },
  };
}

/** An agent's rules override the configured ones, so the read-only agent repeats those on its tools. */
function rulesForReading(configured: unknown): Settings {
  const rules = isSettings(configured) ? configured : {};
  const ruleFor = (tool: string): unknown => {
    const rule = rules[tool] ?? rules["*"] ?? "allow";
    return isSettings(rule) ? { "*": rules["*"] === "deny" ? "deny" : "allow", ...rule } : rule;
  };
  return Object.fromEntries(READING.map((tool) => [tool, ruleFor(tool)]));
}

interface Model {
  capabilities: { temperature: boolean };
}

export default { id: "archer", server };
