import { readdir, readFile, rm } from "node:fs/promises";
import { hostname } from "node:os";
import { join } from "node:path";
import type { Env } from "../system/home.ts";
import { startOf } from "../system/process-table.ts";
import { opencodeFolder } from "./config-files.ts";

/** A server that was killed while it held one of OpenCode's locks would keep the next one waiting for a minute. */
export async function removeStaleLocks(env: Env): Promise<void> {
  const folder = join(opencodeFolder("STATE", env), "locks");
  const names = await readdir(folder).catch(() => []);
  // A lock that cannot be read is left to OpenCode.
  await Promise.allSettled(
    names.map(async (name) => {
      const holder = JSON.parse(await readFile(join(folder, name, "meta.json"), "utf8")) as {
        pid: number;
        hostname: string;
      };
      if (holder.hostname === hostname() && !startOf(holder.pid)) await rm(join(folder, name), { recursive: true });
    }),
  );
}
