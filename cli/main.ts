#!/usr/bin/env node
// Only the command line is read here. Each command loads its own code, so that `--help` is instant.
import { Command, CommanderError } from "commander";
import { description, version } from "../package.json";
import { EXIT } from "./exit-codes.ts";
import { addRunFlags, type RunFlags } from "./run-flags.ts";

const env = process.env;
const program = new Command("archer")
  .description(description)
  .version(version)
  .enablePositionalOptions()
  .showHelpAfterError("`archer --help` lists the commands and flags.")
  .exitOverride();

function exitWith<Args extends unknown[]>(
  command: (...args: Args) => Promise<number>,
): (...args: Args) => Promise<void> {
  return async (...args) => void (process.exitCode = await command(...args));
}

addRunFlags(program)
  .argument("[prompt...]", "the feature description, in quotes")
  .usage("[options] [prompt]\n       archer <command>")
  .action(
    exitWith(async (words: string[], flags: RunFlags) => {
      const commands = program.commands.map((command) => command.name());
      return (await import("./commands/run.ts")).runCommand({ words, flags, commands, env });
    }),
  );

const runs = program
  .command("runs")
  .description("browse the runs, or show one")
  .argument("[id]", "a run's id, or a unique part of it")
  .option("--json", "print JSON")
  .option("--no-tui", "print plain lines, also on a terminal")
  .action(
    exitWith(async (id: string | undefined, flags) => (await import("./commands/runs.ts")).runsCommand(id, flags, env)),
  );

runs
  .command("prune")
  .description("delete finished runs, with their refs and worktrees")
  .option("--older-than <age>", "such as 12h, 30d or 0", "30d")
  .action(exitWith(async ({ olderThan }) => (await import("./commands/prune.ts")).pruneCommand(olderThan, env)));

const edits = (): Promise<typeof import("./commands/edit-run.ts")> => import("./commands/edit-run.ts");

program
  .command("finish")
  .description("squash a run's commits into one, and write PR.md")
  .argument("[id]", "default: the latest run on this branch")
  .option("-m, --message <m>", "the commit message")
  .option("--dir <path>", "the repository", ".")
  .action(exitWith(async (id: string | undefined, flags) => (await edits()).finishCommand(id, flags, env)));

program
  .command("rewind <id> <step>")
  .description("go back to just before a step")
  .action(exitWith(async (id: string, step: string) => (await edits()).rewindCommand(id, step, env)));

program
  .command("drop <id> <step>")
  .description("take one step's commit out")
  .action(exitWith(async (id: string, step: string) => (await edits()).dropCommand(id, step, env)));

program
  .command("dismiss <id> <finding>")
  .description("set an open finding aside")
  .requiredOption("--reason <text>", "why it does not matter")
  .action(
    exitWith(async (id: string, finding: string, { reason }) =>
      (await edits()).dismissCommand(id, finding, reason, env),
    ),
  );

const config = program
  .command("config")
  .description("edit the global and the project's config")
  .option("--dir <path>", "the repository", ".")
  .action(exitWith(async ({ dir }) => (await import("./commands/config.ts")).configCommand(dir, env)));

config
  .command("init")
  .description("write a starter config, with the default pipeline")
  .option("--global", "your own config, in place of the project's")
  .option("--dir <path>", "the repository", ".")
  .action(exitWith(async (flags) => (await import("./commands/config.ts")).initCommand(flags, env)));

program
  .command("demo")
  .description("watch a whole run on a sample app and a scripted model, with no account")
  .option("--no-tui", "print plain lines, also on a terminal")
  .option("--json", "print the run's events, one JSON object per line")
  .action(exitWith(async (flags) => (await import("./commands/demo.ts")).demoCommand(flags, env)));

program
  .command("doctor")
  .description("check git, OpenCode, logins and config")
  .option("--dir <path>", "the repository", ".")
  .action(exitWith(async ({ dir }) => (await import("./commands/doctor.ts")).doctorCommand(dir, env)));

// A reader that has gone, such as `head`, or a closed terminal must not end a run with a stack trace.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof CommanderError)) (await import("./plain/output.ts")).printError(error);
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? EXIT.done : EXIT.notStarted;
}
