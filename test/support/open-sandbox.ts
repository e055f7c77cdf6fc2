import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { rgPath } from "@vscode/ripgrep";
import { execa, type Options } from "execa";
import { createOfflineHome } from "../../core/demo/offline.ts";
import { startScriptedModel, type Script } from "../../core/demo/scripted-model.ts";

export const OPENCODE_VERSIONS = [1, 2] as const;

/** Tests and benchmarks run from the project's root. */
export const OPENCODE_PATHS = {
  1: resolve("node_modules/opencode-ai/bin/opencode.exe"),
  2: resolve("node_modules/@opencode/cli/bin/opencode.exe"),
};

export const ARCHER_PATH = resolve("dist/archer.js");

export interface SandboxOptions {
  opencode?: 1 | 2;
  /** Each is the model `scripted/<id>`. */
  scripts?: Record<string, Script>;
  files?: Record<string, string | Uint8Array>;
  /** The trunk. The repository is left on `feature`. */
  branch?: string;
  repoName?: string;
}

export type Sandbox = Awaited<ReturnType<typeof openSandbox>>;

/** A throwaway home and repository in which the real OpenCode talks to a scripted model. */
export async function openSandbox(options: SandboxOptions = {}) {
  const { opencode = 2, scripts = {}, files = {}, branch = "main", repoName = "repo" } = options;
  const root = realpathSync(mkdtempSync(join(tmpdir(), "archer-sandbox-")));
  const home = join(root, "home");
  const repo = join(root, repoName);
  const model = await startScriptedModel(scripts);
  const env: Record<string, string> = {
    ...(await createOfflineHome(home, model.opencodeConfig, process.env)),
    PATH: [dirname(rgPath), process.env.PATH].join(delimiter),
    LANG: "C.UTF-8",
    TERM: "xterm-256color",
    ARCHER_OPENCODE: OPENCODE_PATHS[opencode],
    ARCHER_SANDBOX: root,
  };

  const git = (...args: string[]) =>
    execFileSync("git", args, { cwd: repo, env, encoding: "utf8", maxBuffer: 1 << 28, stdio: "pipe" }).trimEnd();
  const read = (path: string) => readFileSync(resolve(repo, path), "utf8");
  const write = (path: string, content: string | Uint8Array, mode?: number) => {
    mkdirSync(dirname(resolve(repo, path)), { recursive: true });
    writeFileSync(resolve(repo, path), content, { mode });
  };
  const archer = (args: string[], execaOptions: Options = {}) =>
    execa(process.execPath, [ARCHER_PATH, ...args], {
      cwd: repo,
      reject: false,
      extendEnv: false,
      ...("input" in execaOptions || "stdio" in execaOptions ? {} : { stdin: "ignore" }),
      ...execaOptions,
      env: { ...env, ...execaOptions.env },
    } as { reject: false });
  const processes = () => processesWith(`ARCHER_SANDBOX=${root}`);

  async function remove() {
    for (const pid of processes()) kill(pid);
    model.close();
    await rm(root, { recursive: true, force: true, maxRetries: 5 });
  }

  write(join(home, ".gitconfig"), "[user]\nname = Test User\nemail = test@example.com\n");
  for (const [path, content] of Object.entries({ "README.md": "# Sample\n", ...files })) write(path, content);
  git("init", "-q", "-b", branch);
  git("add", "-A");
  git("commit", "-qm", "Start");
  git("checkout", "-qb", "feature");
  return { root, home, repo, env, model, git, read, write, archer, processes, remove };
}

/** Deliberately not Archer's own process table, which is under test. */
function processesWith(variable: string): number[] {
  if (process.platform === "win32") return [];
  if (process.platform !== "linux") {
    const lines = execFileSync("ps", ["-axEww", "-o", "pid=,command="], { encoding: "utf8", maxBuffer: 1 << 28 });
    return lines.split("\n").flatMap((line) => (line.includes(variable) ? [Number.parseInt(line)] : []));
  }
  const hasVariable = (pid: number) => {
    try {
      return readFileSync(`/proc/${pid}/environ`, "utf8").split("\0").includes(variable);
    } catch {
      return false;
    }
  };
  return readdirSync("/proc").map(Number).filter(Boolean).filter(hasVariable);
}

function kill(pid: number) {
  try {
    process.kill(pid, "SIGKILL");
  } catch {
    // It has ended by itself.
  }
}
