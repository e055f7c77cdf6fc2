import type { ModelRef, SessionRef } from "../protocol/index.ts";
import type { Connection } from "./connection.ts";
import { interrupt } from "./interrupt.ts";

/** The sessions that the user drives in OpenCode's own interface. Quitting that does not stop them. */
export class TakeOvers {
  #open: (SessionRef & { connection: Connection })[] = [];

  async begin(connection: Connection, session: SessionRef, model: ModelRef): Promise<void> {
    await connection.within(connection.driver.handOver(session, model));
    connection.owners.handOver(session.id);
    this.#open.push({ ...session, connection });
  }

  async end(directory: string): Promise<void> {
    const ending = this.#open.filter((takeOver) => takeOver.directory === directory);
    this.#open = this.#open.filter((takeOver) => takeOver.directory !== directory);
    for (const { id: taken, connection } of ending) {
      const { driver, owners } = connection;
      // The interface can also start sessions of its own.
      const busy = await connection.within(driver.busyIn(directory)).catch(() => []);
      const running = busy.filter((id) => owners.isUsers(id));
      for (const id of [taken, ...running]) owners.protect(id);
      await Promise.all(running.map((id) => interrupt(connection, { id, directory })));
    }
  }
}
