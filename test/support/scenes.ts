import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import { stringify } from "yaml";
import type { Script } from "../../core/demo/scripted-model.ts";
import { createSandbox, type Sandbox, type SandboxOptions } from "./sandbox.ts";

export const write = (filePath: string, content = `${filePath}\n`) =>
  ({ tools: [["write", { filePath, content }]] }) as Turn;
export const shell = (command: string) => ({ tools: [["bash", { command, description: "Run it" }]] }) as Turn;
export const report = (headline: string, block: object = {}): Turn => ({
  text: `# ${headline}\n\nThe report on: ${headline}\n\n\`\`\`archer\n${JSON.stringify(block)}\n\`\`\``,
});

export type Turn = Extract<Script, unknown[]>[number];

/** Writes `<name>.txt` and reports. */
export const adds = (name: string): Turn[] => [write(`${name}.txt`), report(`Add ${name}`)];

/** A step of a test's pipeline, which runs on the script of its own name. */
export const step = (name: string, settings: object = {}) => ({
  agent: "implementer",
  name,
  model: `scripted/${name}`,
  ...settings,
});

/** A sandbox whose default pipeline has one step for each script, unless `steps` says otherwise. */
export async function pipelineSandbox(
  options: SandboxOptions & { steps?: unknown[]; config?: Record<string, unknown> },
) {
  const box = await createSandbox(options);
  const names = Object.keys(options.scripts ?? {});
  const steps = options.steps ?? names.map((name) => step(name));
  const defaults = { model: `scripted/${names[0]}`, ...(options.config?.defaults as object) };
  box.write(
    join(box.home, ".archer/config.yaml"),
    stringify({ pipelines: { default: { steps } }, ...options.config, defaults }),
  );
  return { ...box, ...runReaders(box) };
}

export type PipelineSandbox = Awaited<ReturnType<typeof pipelineSandbox>>;

export function runReaders(box: Sandbox) {
  const runs = join(box.home, ".archer/runs");
  const runIds = () =>
    readdirSync(runs)
      .filter((name) => !name.startsWith("."))
      .sort();
  const runId = () => runIds().at(-1)!;
  const runPath = (path: string) => join(runs, runId(), path);
  const runFile = (path: string) => readFileSync(runPath(path), "utf8");
  return {
    runIds,
    runId,
    runPath,
    runFile,
    metadata: () => JSON.parse(runFile("metadata.json")),
    events: () =>
      runFile("events.jsonl")
        .split("\n")
        .slice(0, -1)
        .map((line) => JSON.parse(line)),
    /** Of the commits since the trunk, oldest first. */
    subjects: (ref = "HEAD") => box.git("log", "--reverse", "--format=%s", `main..${ref}`).split("\n").filter(Boolean),
    filesIn: (commit: string) =>
      box.git("diff-tree", "-r", "-z", "--no-commit-id", "--name-only", commit).split("\0").filter(Boolean),
    /** The OpenCode servers that were started from this sandbox. */
    serverPids: () => box.processes().filter((pid) => /\sserve\s/.test(commandLineOf(pid))),
    /** Waits until nothing of a killed Archer is left, not even a watchdog, which names the home folder. */
    async quiet() {
      const isWatchdog = (pid: number) => commandLineOf(pid).includes(`${runs}/.last-kill`);
      await expect.poll(() => [...box.processes(), ...allPids().filter(isWatchdog)]).toEqual([]);
      // File times are only as fine as the kernel's tick.
      await sleep(20);
    },
    requestsOf: (model: string) => box.model.requests.filter((request) => request.model === model),
  };
}

/** A script that plays its turns in the order of the requests, whatever the session holds. A function acts first. */
export function inOrder(...turns: (Turn | (() => Turn | Promise<Turn>))[]): Script {
  let next = 0;
  return () => {
    const turn = turns[Math.min(next++, turns.length - 1)]!;
    return typeof turn === "function" ? turn() : turn;
  };
}

function commandLineOf(pid: number) {
  try {
    if (process.platform === "linux") return readFileSync(`/proc/${pid}/cmdline`, "utf8").replaceAll("\0", " ");
    return execFileSync("ps", ["-ww", "-o", "args=", "-p", String(pid)], { encoding: "utf8" });
  } catch {
    // It has just ended.
    return "";
  }
}

function allPids() {
  const names =
    process.platform === "linux"
      ? readdirSync("/proc")
      : execFileSync("ps", ["-Ao", "pid="], { encoding: "utf8" }).split("\n");
  return names.map(Number).filter(Boolean);
}
