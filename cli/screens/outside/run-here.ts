import { execa } from "execa";
import type { Env } from "../../../core/history.ts";
import { ArcherError, type Launch } from "../../../core/protocol/index.ts";
import type { Screen } from "../kit/index.ts";

type Program = Pick<Launch, "file" | "args" | "cwd"> & Partial<Pick<Launch, "env">>;

export async function isInstalled(program: string, env: Env): Promise<boolean> {
  return !(await execa(program, ["--version"], { env, stdio: "ignore", reject: false })).failed;
}

/** Gives this terminal to a program until it ends. How it ends is its own business. */
export async function runHere(screen: Screen, program: Program, env: Env, greeting?: string): Promise<void> {
  const { file, args, cwd } = program;
  const result = await screen.suspend(() => {
    if (greeting) console.log(greeting);
    return execa(file, args, { cwd, env: { ...env, ...program.env }, stdio: "inherit", reject: false });
  });
  if (result.code) throw new ArcherError("usage", `${file} could not be started: ${result.originalMessage}`);
}
