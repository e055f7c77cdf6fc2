// For folders of tens of thousands of files, where the system's programs are several times faster than Node.
import { constants, existsSync } from "node:fs";
import { cp, mkdir, rm } from "node:fs/promises";
import { dirname } from "node:path";
import { execa } from "execa";
import type { Env } from "./home.ts";

const COPY_FLAGS: Partial<Record<NodeJS.Platform, string[]>> = { linux: ["-a", "--reflink=auto"], darwin: ["-Rpc"] };

/** Copy-on-write where the disk can. The target must not exist. */
export async function copyTree(
  source: string,
  target: string,
  { env, signal }: { env: Env; signal: AbortSignal },
): Promise<void> {
  const flags = COPY_FLAGS[process.platform];
  await mkdir(dirname(target), { recursive: true });
  if (flags) await execa("cp", [...flags, "--", source, target], { env, cancelSignal: signal });
  else await cp(source, target, { recursive: true, verbatimSymlinks: true, mode: constants.COPYFILE_FICLONE });
}

export async function removeTree(path: string): Promise<void> {
  if (!existsSync(path)) return;
  if (process.platform === "win32") await rm(path, { recursive: true, force: true, maxRetries: 3 });
  else await execa("rm", ["-rf", "--", path]);
}
