import { readdir, readFile, rm } from "node:fs/promises";
import { hostname } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Env } from "../system/home.ts";
import { startOf } from "../system/process-table.ts";
import { opencodeFolder } from "./config-files.ts";

/** A holder makes the lock's folder, and signs it right after. */
const SIGNING_MS = 300;

interface Holder {
  pid: number;
  hostname: string;
}

/** A server that was killed while it held one of OpenCode's locks would keep the next one waiting for a minute. */
export async function removeStaleLocks(env: Env): Promise<void> {
  const folder = join(opencodeFolder("STATE", env), "locks");
  const names = await readdir(folder).catch(() => []);
  await Promise.allSettled(
    names.filter((name) => name.endsWith(".lock")).map((name) => removeIfStale(join(folder, name))),
  );
}

async function removeIfStale(lock: string): Promise<void> {
  const read = (): Promise<Holder | undefined> =>
    readFile(join(lock, "meta.json"), "utf8")
      .then((text) => JSON.parse(text) as Holder)
      .catch(() => undefined);
  const holder = (await read()) ?? (await sleep(SIGNING_MS).then(read));
  if (!holder || (holder.hostname === hostname() && !startOf(holder.pid))) await rm(lock, { recursive: true });
}
