import { randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, renameSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ArcherError, type Owner } from "../protocol/index.ts";
import { errorCode } from "../system/files.ts";
import { currentOwner, isAlive } from "../system/process-owner.ts";

const TAKEN = ["ENOTEMPTY", "EEXIST", "EPERM"];

/**
 * One run at a time in a checkout. The lock is a folder whose one file is named after its holder. A folder can be
 * renamed only onto an empty one, so two who take over from a dead run at the same moment cannot both win.
 * Returns the function that releases it.
 */
export function lockCheckout(gitDir: string, runId: string): () => void {
  const lock = join(gitDir, "archer.lock");
  const draft = `${lock}.${randomUUID()}`;
  const { pid, started } = currentOwner();
  const holder = [runId, pid, Buffer.from(started).toString("hex")].join("_");
  mkdirSync(draft);
  try {
    writeFileSync(join(draft, holder), "");
    for (let tries = 0; ; tries++) {
      try {
        renameSync(draft, lock);
        const unlock = (): void => {
          process.off("exit", unlock);
          release(lock, [holder]);
        };
        process.on("exit", unlock);
        return unlock;
      } catch (error) {
        if (tries === 3 || !TAKEN.includes(errorCode(error) ?? "")) throw error;
        takeOver(lock);
      }
    }
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}

function takeOver(lock: string): void {
  const holders = ignoringRaces(() => readdirSync(lock)) ?? [];
  for (const holder of holders) {
    const [runId, pid, started = ""] = holder.split("_");
    const owner: Owner = { pid: Number(pid), started: Buffer.from(started, "hex").toString() };
    if (!(owner.pid > 0) || !isAlive(owner)) continue;
    throw new ArcherError("locked", `Run ${runId} is at work in this checkout (process ${pid}).`, {
      cure: "Wait for it or stop it, or start the new run with --worktree.",
    });
  }
  release(lock, holders);
}

function release(lock: string, holders: string[]): void {
  for (const holder of holders) rmSync(join(lock, holder), { force: true });
  ignoringRaces(() => rmdirSync(lock));
}

function ignoringRaces<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch (error) {
    if (["ENOENT", ...TAKEN].includes(errorCode(error) ?? "")) return undefined;
    throw error;
  }
}
