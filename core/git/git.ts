import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { simpleGit } from "simple-git";
import { ArcherError } from "../protocol/index.ts";
import type { Env } from "../system/home.ts";

/** Set when Archer is started from a hook or an alias. They would aim git at another repository, or change its output. */
const FOREIGN_VARIABLES =
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|DIFF_OPTS|EXTERNAL_DIFF|CONFIG_PARAMETERS|\w+_PATHSPECS)$/;

/** After a stop, a call gets this long to end by itself, so that a commit under way is completed. */
const PATIENCE_MS = 3000;

interface GitOptions {
  input?: string | Buffer;
  env?: Env;
  /** Settings for this call alone, as `key=value`. */
  config?: string[];
  /** Exit codes that are an answer and no failure. */
  answers?: number[];
}

export interface GitResult {
  exitCode: number;
  stdout: Buffer;
}

/** Runs git in one folder. Any exit code that the caller does not expect is an error. */
export class Git {
  readonly directory: string;
  readonly env: Env;
  private readonly stop?: AbortSignal;

  constructor(directory: string, env: Env, stop?: AbortSignal) {
    this.stop = stop;
    this.directory = directory;
    this.env = Object.fromEntries(Object.entries(env).filter(([name]) => !FOREIGN_VARIABLES.test(name)));
  }

  at(directory: string): Git {
    return new Git(directory, this.env, this.stop);
  }

  async text(args: string[], options?: GitOptions): Promise<string> {
    return (await this.run(args, options)).stdout.toString().replace(/\n$/, "");
  }

  /** The fields of a command that was given `-z`. */
  async fields(args: string[], options?: GitOptions): Promise<string[]> {
    return (await this.run(args, options)).stdout.toString().split("\0").slice(0, -1);
  }

  async lines(args: string[], options?: GitOptions): Promise<string[]> {
    return (await this.text(args, options)).split("\n").filter(Boolean);
  }

  async run(args: string[], { input, env: extra, config = [], answers = [] }: GitOptions = {}): Promise<GitResult> {
    // Without optional locks, looking at the tree never gets in the way of the user's own git commands.
    const env = { ...this.env, LANGUAGE: "en", GIT_OPTIONAL_LOCKS: "0", GIT_TERMINAL_PROMPT: "0", ...extra };
    const inheritedKeys = Object.entries(this.env).filter(([name]) => name.startsWith("GIT_CONFIG_KEY_"));
    let outcome: GitResult & { stderr: string } = { exitCode: -1, stdout: Buffer.alloc(0), stderr: "" };
    const call = simpleGit({
      baseDir: this.directory,
      config,
      // The guards are for servers that pass on a stranger's input. This is the user's own environment.
      allowEnvironment: Object.keys(env),
      allowConfig: [...config.map((setting) => setting.split("=")[0]!), ...inheritedKeys.map(([, key]) => key ?? "")],
      unsafe: { allowUnsafeConfigEnvCount: true, allowUnsafeOutputPath: true, allowAbbreviatedOptions: true },
      // Its default gives up on the output 50 ms after the exit, which can cut it short on a busy machine.
      completion: { onClose: true, onExit: false },
      input: () => input,
      errors: (_error, { exitCode, stdOut, stdErr }) => {
        outcome = { exitCode, stdout: Buffer.concat(stdOut), stderr: Buffer.concat(stdErr).toString() };
        // The exit code is judged below.
        return undefined;
      },
    })
      .env(env)
      // simple-git waits 50 ms after a command that printed nothing. An empty chunk spares that.
      .outputHandler((_command, stdout) => stdout.once("end", () => stdout.emit("data", Buffer.alloc(0))))
      .raw(args);
    await (this.stop ? unlessStuck(call, this.stop) : call);
    if (outcome.exitCode === 0 || answers.includes(outcome.exitCode)) return outcome;
    throw failure(args[0]!, outcome.stderr.trim() || outcome.stdout.toString().trim());
  }
}

/** A filter or a file system can keep git waiting for ever. */
async function unlessStuck(call: Promise<unknown>, stop: AbortSignal): Promise<void> {
  const ended = new AbortController();
  const { signal } = ended;
  const patience = async (): Promise<void> => {
    if (!stop.aborted) await once(stop, "abort", { signal });
    await sleep(PATIENCE_MS, undefined, { signal });
    throw stop.reason;
  };
  await Promise.race([call, patience()]).finally(() => ended.abort(null));
}

function failure(command: string, output: string): ArcherError {
  if (output.includes("spawn git ENOENT")) {
    return new ArcherError("git", "git was not found on PATH.", { cure: "Install git from https://git-scm.com." });
  }
  const filter = /(?:clean|smudge) filter '?([\w-]+)'? failed|(git-lfs)\b.*not found/.exec(output);
  const cure = filter
    ? `Install the program behind this repository's git filter "${filter[1] ?? filter[2]}".`
    : undefined;
  return new ArcherError("git", `git ${command} failed: ${output || "it gave no reason"}`, { cure });
}

export function literal(path: string): string {
  return `:(literal)${path}`;
}
