import { ArcherError, problemOf } from "../protocol/index.ts";
import type { Env } from "../system/home.ts";
import { openBridge } from "./bridge.ts";
import { writePrunedCatalog } from "./catalog.ts";
import { Connection } from "./connection.ts";
import { dialectOf } from "./dialects.ts";
import { BRIDGE_VARIABLE } from "./plugin/messages.ts";
import type { Installation } from "./port.ts";
import { startServer, type Server } from "./server.ts";
import { removeStaleLocks } from "./stale-locks.ts";

const START_RETRIES = 2;
const DATABASE_CLASH = /database is locked|already exists|duplicate column|failed query/i;

/** Keeps one server ready. An outdated one goes on only while it still has sessions. */
export class Servers {
  /** From now on, servers get OpenCode's whole catalog. */
  needsWholeCatalog = false;
  #current: Promise<Connection> | undefined;
  readonly #running = new Map<Server, Connection | undefined>();
  #onSpawn = (): void => {};
  #closing = new AbortController();

  constructor(
    private readonly env: Env,
    private readonly installation: () => Promise<Installation>,
  ) {}

  async current(): Promise<Connection> {
    const { signal } = this.#closing;
    const starting = (this.#current ??= this.#startPatiently(signal));
    const forget = (): void => {
      if (this.#current === starting) this.#current = undefined;
    };
    const connection = await starting.catch((error: unknown) => {
      forget();
      throw error;
    });
    const unused = [...this.#running.values()].filter((old) => old?.isOutdated && old.owners.all.length === 0);
    await Promise.all(unused.map((old) => old!.end()));
    signal.throwIfAborted();
    if (connection.isAlive && !connection.isOutdated) return connection;
    forget();
    return this.current();
  }

  async spawn(): Promise<void> {
    await Promise.race([new Promise<void>((resolve) => (this.#onSpawn = resolve)), this.current()]);
  }

  /** The server on which that session is open. */
  serving(session: string | undefined): Connection | undefined {
    return [...this.#running.values()].find(
      (connection) => connection?.isAlive && connection.owners.all.some(({ id }) => id === session),
    );
  }

  async close(): Promise<void> {
    this.#closing.abort(new ArcherError("server", "The OpenCode server was stopped."));
    this.#closing = new AbortController();
    this.#current = undefined;
    const ending = [...this.#running].map(async ([server, connection]) => {
      await Promise.all(connection?.owners.all.map((owner) => owner.close()) ?? []);
      await (connection?.end() ?? server.end(0));
    });
    await Promise.all(ending);
  }

  /** OpenCode exits where another is just then setting up or migrating the database that they share. */
  async #startPatiently(signal: AbortSignal, retries = START_RETRIES): Promise<Connection> {
    try {
      return await this.#start(signal);
    } catch (error) {
      if (retries === 0 || !DATABASE_CLASH.test(problemOf(error).message)) throw error;
      return this.#startPatiently(signal, retries - 1);
    }
  }

  async #start(signal: AbortSignal): Promise<Connection> {
    const { env } = this;
    const { path, version } = await this.installation();
    const dialect = dialectOf(version);
    const catalog = this.needsWholeCatalog ? undefined : await writePrunedCatalog(version, env);
    const [serveArgs] = await Promise.all([dialect.serveArgs(), removeStaleLocks(env)]);
    let connection: Connection;
    const bridge = await openBridge(() => connection.answers);
    try {
      signal.throwIfAborted();
      const variables = { [BRIDGE_VARIABLE]: bridge.address, ...(catalog && { OPENCODE_MODELS_PATH: catalog }) };
      const server = startServer([path, ...serveArgs], dialect, env, variables);
      this.#running.set(server, undefined);
      this.#onSpawn();
      void server.exited
        .then(() => server.end(0))
        .then(() => {
          bridge.close();
          this.#running.delete(server);
        });
      // Node loads its HTTP client at the first `fetch`, which had better be while the server starts.
      const [url, createDriver] = await Promise.all([server.url, dialect.loadDriver(), fetch("data:,")]);
      connection = new Connection({ server, url, dialect, env, createDriver, isPruned: catalog !== undefined });
      if (this.#running.has(server)) this.#running.set(server, connection);
      return connection;
    } catch (error) {
      bridge.close();
      throw error;
    }
  }
}
