import { addUsage, modelNames, NO_USAGE, problemOf, type Launch, type ModelInfo } from "../protocol/index.ts";
import type { Env } from "../system/home.ts";
import { untilAborted, type Connection } from "./connection.ts";
import { findInstallation } from "./installation.ts";
import type { Installation, OpenCode, SessionSpec } from "./port.ts";
import { rehearse } from "./rehearsal.ts";
import { Servers } from "./servers.ts";
import { modelRefOf, openSession } from "./session.ts";
import { TakeOvers } from "./take-overs.ts";

export * from "./port.ts";

const POLL_MS = 30_000;
/** A server that is older may have started before the user logged in. */
const FRESH_MS = 10_000;

/** Does nothing until it is used. */
export function createOpenCode(options: { env: Env; path?: string; pollMs?: number }): OpenCode {
  const { env, pollMs = POLL_MS } = options;
  let found: Promise<Installation> | undefined;
  const servers = new Servers(env, installation);
  const takeOvers = new TakeOvers();
  const host = { connect, pollMs };

  function installation(): Promise<Installation> {
    found ??= findInstallation(env, options.path);
    found.catch(() => (found = undefined));
    return found;
  }

  async function connect(directory: string): Promise<Connection> {
    const connection = await servers.current();
    await connection.load(directory);
    return connection;
  }

  async function models(directory: string, wanted?: readonly string[]): Promise<ModelInfo[]> {
    servers.needsWholeCatalog ||= wanted === undefined;
    const connection = await connect(directory);
    const offered = await connection.load(directory);
    const names = new Set(modelNames(offered));
    const isMissing = wanted ? wanted.some((name) => !names.has(name)) : offered.length === 0;
    const isOld = Date.now() - connection.startedAt > FRESH_MS;
    if (!(connection.parts.isPruned && (isMissing || !wanted)) && !(isOld && isMissing)) return offered;
    // Nobody is told that a model is missing on the word of a pruned catalog or of an old login.
    servers.needsWholeCatalog = connection.isOutdated = true;
    return (await connect(directory)).load(directory);
  }

  const ask: OpenCode["ask"] = async ({ directory, model, system, text, signal }) => {
    let usage = NO_USAGE;
    const spec: SessionSpec = {
      directory,
      title: "Archer asks",
      role: system,
      readOnly: true,
      authorize: () => Promise.resolve({ allowed: false, message: "There are no tools here." }),
      onEvent: (event) => {
        if (event.type === "usage") usage = addUsage(usage, event.usage);
      },
    };
    try {
      await untilAborted(connect(directory), signal);
      const session = await openSession(spec, "none", host);
      const result = await session.prompt({ model, text, files: [], signal });
      await session.close();
      return { ...result, usage };
    } catch (error) {
      if (signal.aborted) return { outcome: "aborted", usage };
      return { outcome: "failed", problem: problemOf(error), retry: "new-session", usage };
    }
  };

  const interfaceFor: OpenCode["interfaceFor"] = async ({ id, directory }, takeOver): Promise<Launch> => {
    const connection = servers.serving(id) ?? (await connect(directory));
    const { driver, owners, server, parts } = connection;
    const session = { directory, id: id ?? (await connection.within(driver.create(directory, "Review", "user"))) };
    if (takeOver) await takeOvers.begin(connection, session, modelRefOf(takeOver.model));
    else if (id) owners.protect(id);
    return {
      title: "OpenCode",
      file: (await installation()).path,
      args: parts.dialect.interfaceArgs(parts.url, session),
      cwd: directory,
      env: {
        [parts.dialect.passwordVariable]: server.password,
        OPENCODE_SERVER_USERNAME: "opencode",
        OPENCODE_DISABLE_PROJECT_CONFIG: "1",
      },
    };
  };

  return {
    installation,
    spawn: () => servers.spawn(),
    async warmUp(directory) {
      const connection = await connect(directory);
      // Whatever fails here fails again, with its cause, in the first real prompt.
      if (connection.parts.dialect.isSlowAtFirst) rehearse(connection, directory).catch(() => {});
    },
    models,
    openSession: (spec) => openSession(spec, spec.readOnly ? "read" : "write", host),
    ask,
    interfaceFor,
    endTakeOver: (directory) => takeOvers.end(directory),
    close() {
      found = undefined;
      return servers.close();
    },
  };
}
