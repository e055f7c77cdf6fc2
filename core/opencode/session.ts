import { ArcherError, parseModel, problemOf, type ModelRef, type SessionRef } from "../protocol/index.ts";
import { untilAborted, type Connection } from "./connection.ts";
import type { Access } from "./driver.ts";
import { withoutKeysInErrors } from "./keys.ts";
import type { RequestSettings } from "./plugin/messages.ts";
import type { Prompt, Session, SessionSpec, TurnResult } from "./port.ts";
import type { Owner } from "./session-owners.ts";
import { Turn } from "./turn.ts";

export interface SessionHost {
  /** A live server that has loaded the folder. */
  connect(directory: string): Promise<Connection>;
  /** How often a session's status is asked for, in case its events are lost. */
  pollMs: number;
}

export async function openSession(spec: SessionSpec, access: Access, host: SessionHost): Promise<Session> {
  const { directory, title } = spec;
  const connection = await host.connect(directory);
  const { driver } = connection;
  try {
    const isKept =
      spec.id !== undefined && (await connection.within(driver.reopen({ id: spec.id, directory }, access)));
    const id = isKept
      ? spec.id!
      : await connection.within(
          driver.create(directory, title, access, spec.model ? modelRefOf(spec.model) : undefined),
        );
    return new LiveSession({ ...spec, id }, access, host, connection);
  } catch (error) {
    // Another caller has just had this server replaced.
    if (connection.isOutdated) return openSession(spec, access, host);
    throw error;
  }
}

export function modelRefOf(name: string): ModelRef {
  const model = parseModel(name);
  if (model) return model;
  throw new ArcherError("usage", `"${name}" is not the name of a model.`, { cure: "Write provider/model[#variant]." });
}

/** It outlives its server: after that has died, the next prompt goes to a new one. */
class LiveSession implements Session, Owner {
  readonly id: string;
  readonly settings: RequestSettings;
  turn: Turn | undefined;
  readonly #closing = new AbortController();
  #latest: Promise<TurnResult> | undefined;

  constructor(
    private readonly spec: SessionSpec & SessionRef,
    private readonly access: Access,
    private readonly host: SessionHost,
    private connection: Connection,
  ) {
    this.id = spec.id;
    this.settings = { role: spec.role, temperature: spec.temperature, isBare: access === "none" };
    connection.owners.claim(this);
  }

  prompt(prompt: Prompt): Promise<TurnResult> {
    const signal = AbortSignal.any([prompt.signal, this.#closing.signal]);
    return (this.#latest = this.#run({ ...prompt, signal }).catch((error: unknown): TurnResult => {
      if (signal.aborted) return { outcome: "aborted" };
      const problem = problemOf(error);
      return { outcome: "failed", problem, retry: problem.code === "server" ? "same-session" : "never" };
    }));
  }

  async transcript(): Promise<unknown> {
    const connection = await this.#connected();
    return withoutKeysInErrors(await connection.within(connection.driver.transcript(this.spec)));
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.#latest;
    const { connection } = this;
    connection.owners.release(this);
    // A single question is not worth a line in the user's list of sessions.
    if (this.access === "none") await connection.driver.remove(this.spec).catch(() => {});
  }

  async #run({ model, text, files, signal }: Prompt): Promise<TurnResult> {
    signal.throwIfAborted();
    const message = { model: modelRefOf(model), access: this.access, text, files };
    const connection = await untilAborted(this.#connected(), signal);
    this.connection = connection;
    connection.owners.claim(this);
    this.turn = new Turn(connection, this.spec, this.access, this.host.pollMs);
    const result = await this.turn.run(message, model, signal);
    // The server keeps the login that it started with, and the user is about to change that.
    if (result.outcome === "failed" && result.problem.code === "no-login") connection.isOutdated = true;
    return result;
  }

  async #connected(): Promise<Connection> {
    if (this.connection.isAlive) return this.connection;
    // Nothing starts a server again behind the back of whoever closed it.
    this.#closing.signal.throwIfAborted();
    return this.host.connect(this.spec.directory);
  }
}
