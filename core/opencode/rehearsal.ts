import { setTimeout as sleep } from "node:timers/promises";
import type { Connection } from "./connection.ts";
import { modelRefOf } from "./session.ts";

/** A run that starts at once is better off without a rehearsal. */
const IDLE_MS = 300;
const RECHECK_MS = 100;
const MOST_RECHECKS = 50;

const rehearsed = new WeakMap<Connection, Set<string>>();

/**
 * Gets a folder's slow first prompt out of the way while the server is idle. Nobody answers for its session, so the
 * plugin stops it just before it would reach a model.
 */
export async function rehearse(connection: Connection, directory: string): Promise<void> {
  const { driver, owners } = connection;
  const folders = rehearsed.get(connection) ?? new Set();
  if (folders.has(directory)) return;
  rehearsed.set(connection, folders.add(directory));
  await sleep(IDLE_MS, undefined, { ref: false });
  const [model] = await connection.load(directory);
  if (!model || !connection.isAlive || owners.all.length > 0) return;

  const since = Date.now();
  const session = { directory, id: await driver.create(directory, "Archer warms up", "write") };
  owners.protect(session.id);
  await driver.send(session, { model: modelRefOf(model.id), access: "write", text: "Warming up", files: [] });
  for (let check = 0; check < MOST_RECHECKS && !(await driver.lastAnswer(session, since)); check++) {
    await sleep(RECHECK_MS, undefined, { ref: false });
  }
  await driver.remove(session);
}
