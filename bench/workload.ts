import { cpSync } from "node:fs";
import { join, resolve } from "node:path";
import { execa } from "execa";
import type { Script, ToolCall } from "../core/demo/scripted-model.ts";
import { openSandbox, type Sandbox } from "../test/support/open-sandbox.ts";
import { timed, type Trial } from "./scenario.ts";

export interface Workload {
  opencode: 1 | 2;
  pipeline?: string;
  files?: number;
  editsPerStep?: number;
  /** How long the model takes over each step. */
  stepMs?: number;
  /** Copies this project's own dependencies into the repository. */
  hasNodeModules?: boolean;
}

export const STEPS = 6;
export const PRD = "# Greetings\n\nShow a greeting on the start page, in the user's language.\n";
const REPORT = '# Added the greeting\n\nIt follows the code around it.\n\n```archer\n{"findings": []}\n```';

/** A repository and a model that writes new UI files in each step, and then reports. */
export function openWorkload({
  opencode,
  files = 10,
  editsPerStep = 1,
  stepMs = 0,
  hasNodeModules,
}: Workload): Promise<Sandbox> {
  let serial = 0;
  const edit = (): ToolCall => [
    "write",
    { filePath: `src/components/Greeting${++serial}.tsx`, content: `export const n = ${serial};\n` },
  ];
  const step: Script = ({ turn }) =>
    turn === 0 ? { delayMs: stepMs, tools: Array.from({ length: editsPerStep }, edit) } : { text: REPORT };
  const sources = Array.from({ length: files }, (_, n) => [
    `src/part${n % 200}/file${n}.ts`,
    `export const n = ${n};\n`,
  ]);
  return openSandbox({
    opencode,
    scripts: { step },
    files: { ".gitignore": "node_modules\n", ...Object.fromEntries(sources) },
  }).then((box) => {
    // Without OpenCode's own binaries, which no project has.
    const filter = (path: string): boolean => !/node_modules[/\\](@?opencode|\.bin)/.test(path);
    if (hasNodeModules)
      cpSync(resolve("node_modules"), join(box.repo, "node_modules"), { recursive: true, dereference: true, filter });
    return box;
  });
}

export function timeArcher(box: Sandbox, pipeline = "default"): Promise<number> {
  return timeSteps(box, async () => {
    const { exitCode, stdout, stderr } = await box.archer([PRD, "--model", "scripted/step", "--pipeline", pipeline]);
    if (exitCode !== 0) throw new Error(`archer exited with ${exitCode}:\n${stdout}\n${stderr}`);
  });
}

export function timeFloor(box: Sandbox, opencode: 1 | 2): Promise<number> {
  const args = [resolve(".build/bench/floor.js"), String(opencode), "step", String(STEPS)];
  return timeSteps(box, () => execa(process.execPath, args, { cwd: box.repo, env: box.env, extendEnv: false }));
}

/** Archer and the floor, on the same repository, model and home. */
export async function againstFloor(workload: Workload): Promise<Trial> {
  const box = await openWorkload(workload);
  // OpenCode sets up its database at its first start, which neither side is to pay for.
  const script = box.model.scripts.step as Exclude<Script, unknown[]>;
  box.model.scripts.step = async (request) => ({ ...(await script(request)), delayMs: 0 });
  await timeFloor(box, workload.opencode);
  box.model.scripts.step = script;
  return {
    measure: () => timeArcher(box, workload.pipeline),
    baseline: () => timeFloor(box, workload.opencode),
    close: () => box.remove(),
  };
}

async function timeSteps(box: Sandbox, run: () => Promise<unknown>): Promise<number> {
  box.git("reset", "--quiet", "--hard", "main");
  box.model.requests.length = 0;
  const time = await timed(run);
  const commits = Number(box.git("rev-list", "--count", "main..HEAD"));
  if (commits !== STEPS) throw new Error(`${commits} commits in place of ${STEPS}`);
  return time;
}
