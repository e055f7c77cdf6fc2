import { addAbortListener, setMaxListeners } from "node:events";
import { realpath } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { ArcherError, oneLine, type ModelInfo } from "../protocol/index.ts";
import type { Env } from "../system/home.ts";
import type { PluginAnswers } from "./bridge.ts";
import type { Dialect } from "./dialects.ts";
import type { Driver, Endpoint } from "./driver.ts";
import { withoutKeys } from "./keys.ts";
import { pushGuard } from "./push-guard.ts";
import type { Server } from "./server.ts";
import { SessionOwners } from "./session-owners.ts";

/** Loading a folder can include OpenCode's download of the user's plugins. */
const REQUEST_TIMEOUT_MS = 180_000;
const RETRY_PAUSES_MS = [100, 1000];
const RECONNECT_PAUSE_MS = 200;

export function untilAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const listener = addAbortListener(signal, () => reject(signal.reason));
    work.then(resolve, reject).finally(() => listener[Symbol.dispose]());
  });
}

export interface ConnectionParts {
  server: Server;
  url: string;
  dialect: Dialect;
  env: Env;
  createDriver: (endpoint: Endpoint) => Driver;
  /** The catalog leaves out the providers that the user does not seem to use. */
  isPruned: boolean;
}

/** One running server, with its event stream and the folders that it has loaded. */
export class Connection {
  readonly server: Server;
  readonly env: Env;
  readonly driver: Driver;
  readonly owners = new SessionOwners(({ session: id, directory }) => this.driver.parentOf({ id, directory }));
  /** Its logins or its catalog are no longer good enough for new sessions. */
  isOutdated = false;
  readonly startedAt = Date.now();
  readonly #lost = new AbortController();
  readonly #folders = new Map<string, Promise<ModelInfo[]>>();
  readonly #guarded = new Set<string>();
  readonly #listening: Promise<void>;

  constructor(readonly parts: ConnectionParts) {
    ({ server: this.server, env: this.env } = parts);
    this.driver = parts.createDriver({
      baseUrl: parts.url,
      // On loopback, compressing an answer takes longer than sending it.
      headers: { authorization: `Basic ${btoa(`opencode:${this.server.password}`)}`, "accept-encoding": "identity" },
      fetch: (input, init) => {
        const isStream = (input instanceof Request ? input.url : input.toString()).endsWith("/event");
        return fetch(input, isStream ? init : { ...init, signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS) });
      },
    });
    setMaxListeners(0, this.#lost.signal);
    void this.server.exited.then((error) => this.#lost.abort(error));
    this.#listening = new Promise((resolve) => void this.#follow(resolve));
  }

  get isAlive(): boolean {
    return !this.#lost.signal.aborted;
  }

  readonly answers: PluginAnswers = {
    hello: async ({ directory }) => {
      const { dialect } = this.parts;
      const settings = dialect.projectSettings(directory, this.env);
      const agentEnv = { ...dialect.shellVariables(this.env), ...pushGuard(directory, this.env) };
      this.#guarded.add(directory);
      return { settings, shellEnv: this.server.shellEnv, agentEnv };
    },
    request: (caller) => this.owners.settingsFor(caller),
    tool: (question) => this.owners.admit(question),
    answered: (caller) => this.owners.hasAnswered(caller),
  };

  /** Loads the folder, once, and gives its models. */
  load(directory: string): Promise<ModelInfo[]> {
    const loading = this.#folders.get(directory) ?? this.within(this.#load(directory));
    this.#folders.set(directory, loading);
    // The server remembers a folder's broken config, so only a new one sees it mended.
    loading.catch(() => (this.isOutdated = true));
    return loading;
  }

  /** Gives up when the server dies or the signal aborts. Any failure of the server's becomes an `ArcherError`. */
  async within<T>(work: Promise<T>, signal?: AbortSignal): Promise<T> {
    const guarded = untilAborted(work, this.#lost.signal);
    try {
      return await (signal ? untilAborted(guarded, signal) : guarded);
    } catch (error) {
      if (error instanceof ArcherError || signal?.aborted) throw error;
      // A request can fail just before the server's death is known, which is the better explanation.
      await untilAborted(sleep(RETRY_PAUSES_MS[0]), this.#lost.signal);
      throw new ArcherError("server", `OpenCode failed: ${oneLine(withoutKeys(describe(error)), 600)}`, {
        cure: "See whether `opencode` itself works in this folder, then try again.",
      });
    }
  }

  /** For a request that can safely be made again. */
  async retrying<T>(request: () => Promise<T>, pauses = RETRY_PAUSES_MS): Promise<T> {
    try {
      return await request();
    } catch (error) {
      if (pauses.length === 0) throw error;
      await sleep(pauses[0], undefined, { signal: this.#lost.signal });
      return this.retrying(request, pauses.slice(1));
    }
  }

  /** Kills the server, whose polite shutdown takes seconds and saves nothing more. */
  async end(): Promise<void> {
    this.#lost.abort(new ArcherError("server", "The OpenCode server was stopped.", { cure: "Try again." }));
    await this.server.end(0);
  }

  async #load(directory: string): Promise<ModelInfo[]> {
    // Read here first, since the server would swallow the error of a broken file.
    this.parts.dialect.projectSettings(directory, this.env);
    const [models] = await Promise.all([this.driver.models(directory), this.#listening]);
    if (this.#guarded.has(await realpath(directory)) || this.#guarded.has(directory)) return models;
    throw new ArcherError("no-opencode", "OpenCode did not load Archer's plugin, which asks before each command.", {
      cure: "Upgrade OpenCode, and see that its configuration does not switch plugins off.",
    });
  }

  async #follow(onConnected: () => void): Promise<void> {
    const { signal } = this.#lost;
    while (this.isAlive) {
      try {
        for await (const event of this.driver.events(signal)) {
          if (event.type === "connected") onConnected();
          this.owners.dispatch(event);
        }
      } catch {
        // Each turn catches up once the stream is back.
      }
      await sleep(RECONNECT_PAUSE_MS, undefined, { signal }).catch(() => {});
    }
  }
}

function describe(error: unknown): string {
  if (!(error instanceof Error)) return JSON.stringify(error);
  return error.cause instanceof Error ? `${error.message}: ${error.cause.message}` : error.message;
}
