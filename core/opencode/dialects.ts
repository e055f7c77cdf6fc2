import { once } from "node:events";
import { createServer, type AddressInfo } from "node:net";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { SessionRef } from "../protocol/index.ts";
import type { Env } from "../system/home.ts";
import { AGENTS } from "./agents.ts";
import { writeCacheFile } from "./cache.ts";
import { readProjectSettings } from "./config-files.ts";
import type { Access, Driver, Endpoint, Settings } from "./driver.ts";
import { BASE_PROMPT, type EnvChanges } from "./plugin/messages.ts";

/** How one major version is started and attached to. */
export interface Dialect {
  serveArgs(): Promise<string[]>;
  /** Archer's part of OpenCode's configuration. */
  config: Settings;
  variables: Record<string, string>;
  /** Added to the environment of an agent's commands. */
  shellVariables(env: Env): EnvChanges;
  passwordVariable: string;
  /** Its first prompt in a folder is several times slower than the next. */
  isSlowAtFirst: boolean;
  /** It records what a model turn cost only if the turn's tools end before it is interrupted. */
  billsAfterTools: boolean;
  interfaceArgs(url: string, session: SessionRef): string[];
  /** The repository's settings, where the server does not read them itself. */
  projectSettings(directory: string, env: Env): Settings;
  /** Its client is loaded while the server starts. */
  loadDriver(): Promise<(endpoint: Endpoint) => Driver>;
}

/** A command is judged as bash would run it. Left alone, OpenCode takes $SHELL, and PowerShell on Windows. */
const COMMON_CONFIG: Settings = { shell: "bash", lsp: false, formatter: false };

/**
 * 1.x does not notice a shell that a signal ends, and waits out the command's timeout. With a trap, bash outlives a
 * program that crashes, and ends with an exit code when Archer stops it.
 */
const BASH_START = "trap 'exit 143' TERM\nunset BASH_ENV\n";

const V1_PERMISSIONS: Record<Access, Settings> = {
  write: { question: "deny", plan_enter: "deny", plan_exit: "deny" },
  // The plugin adds the reading tools. Without `doom_loop`, three equal calls in a row would end the turn.
  read: { "*": "deny", doom_loop: "allow" },
  none: { "*": "deny" },
  user: { bash: "ask", question: "allow" },
};

/** Built-in plugins that no step can use. They cost start-up time, and advertise themselves in each request. */
const V2_UNUSED = [
  "browser",
  "goal",
  "plan",
  "warming",
  "skill",
  "tools",
  "tool.schedule",
  "tool.artifact",
  "tool.image-generate",
  "tool.websearch",
  "websearch.*",
];

function agents(settingsOf: (access: Access) => Settings): Settings {
  const entries = Object.entries(AGENTS) as [Access, string][];
  return Object.fromEntries(entries.map(([access, name]) => [name, { mode: "primary", ...settingsOf(access) }]));
}

const V1: Dialect = {
  // Given 0 it takes 4096: the user's own port, and one that idle connections to the last server still point to.
  serveArgs: async () => ["--port", String(await freePort())],
  config: {
    ...COMMON_CONFIG,
    snapshot: false,
    share: "disabled",
    plugin: [pathToFileURL(join(DIST_DIR, "opencode-1", "index.js")).href],
    experimental: { continue_loop_on_deny: true },
    agent: agents((access) => ({
      prompt: access === "user" ? undefined : BASE_PROMPT,
      permission: V1_PERMISSIONS[access],
    })),
  },
  variables: {
    OPENCODE_DISABLE_PROJECT_CONFIG: "1",
    OPENCODE_EXPERIMENTAL_DISABLE_FILEWATCHER: "1",
    // Before it loads any plugin it tries to fetch a package that Archer's does not need: offline, for 70 s.
    npm_config_fetch_retries: "0",
  },
  shellVariables: (env) => ({ BASH_ENV: env.BASH_ENV ?? writeCacheFile("bash-start.sh", BASH_START, env) ?? null }),
  passwordVariable: "OPENCODE_SERVER_PASSWORD",
  isSlowAtFirst: true,
  billsAfterTools: true,
  interfaceArgs: (url, { id, directory }) => ["attach", url, "--dir", directory, "--session", id],
  projectSettings: readProjectSettings,
  loadDriver: async () => (await import("./v1/driver.ts")).createDriver,
};

const V2: Dialect = {
  serveArgs: () => Promise.resolve(["--port", "0", "--stdio"]),
  config: {
    ...COMMON_CONFIG,
    snapshots: false,
    plugins: [join(DIST_DIR, "opencode-2"), ...V2_UNUSED.map((id) => `-opencode.${id}`)],
    experimental: { todo: true },
    agents: agents((access) => ({ system: access === "user" ? undefined : BASE_PROMPT })),
  },
  // Without a watcher, a config file that the agent writes does not take effect in mid-run.
  variables: { OPENCODE_DISABLE_FILEWATCHER: "1" },
  shellVariables: () => ({}),
  passwordVariable: "OPENCODE_PASSWORD",
  isSlowAtFirst: false,
  billsAfterTools: false,
  interfaceArgs: (url, { id }) => ["--server", url, "--session", id],
  projectSettings: () => ({}),
  loadDriver: async () => (await import("./v2/driver.ts")).createDriver,
};

async function freePort(): Promise<number> {
  const probe = createServer();
  await once(probe.listen(0, "127.0.0.1"), "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

export function dialectOf(version: string): Dialect {
  return version.startsWith("1.") ? V1 : V2;
}
