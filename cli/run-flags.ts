import { InvalidArgumentError, Option, type Command } from "commander";
import type { RunOptions } from "../core/protocol/index.ts";

export interface RunFlags extends Omit<RunOptions, "files" | "mode" | "acceptSecrets" | "substituteModel"> {
  promptFile?: string;
  file?: string[];
  acceptSecret?: string[];
  dir?: string;
  resume?: string;
  tui?: boolean;
  yolo?: boolean;
  smart?: boolean;
  json?: boolean;
  dryRun?: boolean;
}

/** A resume replays the frozen pipeline, so these would have no effect. */
const FROZEN = ["pipeline", "only", "skip", "base", "file", "worktree", "dryRun", "checks"];

export function addRunFlags(program: Command): Command {
  return program
    .optionsGroup("What to run:")
    .option("--prompt-file <path|->", "read the feature description from a file, or from standard input")
    .option("-f, --file <path...>", "attach files or folders, relative to the repository's root")
    .option("-p, --pipeline <name>", "default, fast, quick, review, or one of yours")
    .option("--only <a,b>", "run just these steps", names)
    .option("--skip <a,b>", "leave these steps out", names)
    .option("--model <m>", "provider/model[#variant], for every step")
    .addOption(new Option("--resume <id>", "go on with a run; a unique part of its id will do").conflicts(FROZEN))
    .option("--dry-run", "show the steps, the models and where each setting comes from")
    .optionsGroup("Where:")
    .option("--dir <path>", "the repository (default: this folder)")
    .option("--base <ref>", "what the change is measured against (default: the trunk)")
    .option("--include-dirty", "put uncommitted files into the first commit")
    .option("--worktree", "work on a new branch, in a worktree outside the checkout")
    .optionsGroup("Limits and proof:")
    .option("--max-attempts <n>", "attempts per step (default: 2)", wholeNumber)
    .option("--max-cost <dollars>", "stop, resumably, past this cost", dollars)
    .option("--no-checks", "do not run the repository's checks")
    .option("--strict", "exit 3 for an unverified run too")
    .option("--no-verify", "skip the repository's pre-commit hook")
    .option("--accept-secret <path>", "commit this file, whose secret alarm is false", repeated)
    .optionsGroup("Permissions:")
    .addOption(new Option("--yolo", "allow every command that is not denied").conflicts("smart"))
    .option("--smart", "let a model judge the commands that would be asked")
    .option("--smart-model <m>", "the judge's model")
    .optionsGroup("Human review:")
    .option("--human-review", "stop at the review gates (default, on a terminal)")
    .option("--no-human-review", "drop every gate")
    .option("--app-run-command <cmd>", "start this at a gate")
    .option("--no-app-run", "start no app at a gate")
    .option("--emulator <id>", "launch this Flutter emulator before the app")
    .option("--interactive-model <m>", "the model for taking over in OpenCode")
    .option("--interactive-variant <v>", "its variant")
    .optionsGroup("Output:")
    .option("--tui", "show the dashboard (default, on a terminal)")
    .option("--no-tui", "print plain lines")
    .option("--json", "print the run's events, one JSON object per line")
    .option("--keep-run-dir", "keep the run folder (default)")
    .option("--no-keep-run-dir", "delete the run folder after a success")
    .optionsGroup("Options:");
}

export function runOptionsOf({
  file,
  acceptSecret,
  yolo,
  smart,
  verify,
  checks,
  appRun,
  ...flags
}: RunFlags): RunOptions {
  // These three are true unless their `--no-` flag is given, and that must not undo what a resumed run has stored.
  const turnedOff = Object.fromEntries(
    Object.entries({ verify, checks, appRun }).filter(([, value]) => value === false),
  );
  return {
    ...flags,
    ...turnedOff,
    files: file,
    acceptSecrets: acceptSecret,
    mode: yolo ? "auto" : smart ? "smart" : undefined,
  };
}

function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

function names(value: string, earlier: string[] = []): string[] {
  const list = value
    .split(",")
    .map((name) => name.trim())
    .filter(Boolean);
  if (list.length === 0) throw new InvalidArgumentError("Name at least one step.");
  return [...earlier, ...list];
}

function wholeNumber(value: string): number {
  if (!/^[1-9]\d{0,2}$/.test(value)) throw new InvalidArgumentError("It must be a whole number from 1 to 999.");
  return Number(value);
}

function dollars(value: string): number {
  const amount = /^\$?(\d+\.?\d*|\.\d+)$/.exec(value)?.[1];
  if (!(Number(amount) > 0)) throw new InvalidArgumentError("It must be an amount above zero, such as 2.50.");
  return Number(amount);
}
