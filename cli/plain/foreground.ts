import { execa } from "execa";
import type { Env } from "../../core/history.ts";
import { ArcherError, type Launch } from "../../core/protocol/index.ts";

export type Program = Pick<Launch, "file" | "args" | "cwd"> & Partial<Pick<Launch, "env">>;

/** Gives the terminal to a program until it ends. How it ends is its own business. */
export async function runInForeground(program: Program, env: Env, cancelSignal?: AbortSignal): Promise<void> {
  const { file, args, cwd } = program;
  const result = await execa(file, args, {
    cwd,
    env: { ...env, ...program.env },
    stdio: "inherit",
    reject: false,
    cancelSignal,
  });
  if (result.code && !result.isCanceled)
    throw new ArcherError("usage", `${file} could not be started: ${result.originalMessage}`);
}
