import { setTimeout as sleep } from "node:timers/promises";
import type { SessionRef } from "../protocol/index.ts";
import type { Connection } from "./connection.ts";

export const INTERRUPT_MS = 5000;

/** Resolves once the session is idle. A server that cannot stop it is ended. */
export async function interrupt(connection: Connection, session: SessionRef): Promise<void> {
  const stopping = connection.driver.interrupt(session).then(() => untilIdle(connection, session));
  await connection.within(stopping, AbortSignal.timeout(INTERRUPT_MS)).catch(() => connection.end());
}

export async function untilIdle({ driver }: Connection, session: SessionRef, atMostMs = Infinity): Promise<void> {
  const deadline = performance.now() + atMostMs;
  while (performance.now() < deadline && (await driver.isBusy(session))) await sleep(20);
}
