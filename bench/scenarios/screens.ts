import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Script, ToolCall } from "../../core/demo/scripted-model.ts";
import { openSandbox, type Sandbox } from "../../test/support/open-sandbox.ts";
import { KEYS, openTerminal } from "../../test/support/open-terminal.ts";
import { timed, type Scenario, type Trial } from "../scenario.ts";
import { openWorkload, PRD, timeArcher } from "../workload.ts";

type Terminal = ReturnType<typeof openTerminal>;

const RUNS = 2000;
const KEY_PRESSES = 40;
const THINKING_MS = 10_000;

function openLarge(box: Sandbox, args: string[]): Terminal {
  return openTerminal(args, { cwd: box.repo, env: box.env, columns: 200, rows: 60 });
}

/** The dashboard of a step that never ends. */
async function onDashboard(
  step: Script,
  measure: (terminal: Terminal, box: Sandbox) => Promise<number>,
): Promise<Trial> {
  const box = await openSandbox({ scripts: { step }, files: { "lines.txt": "line\n".repeat(1000) } });
  const terminal = openLarge(box, [PRD, "--model", "scripted/step", "--only", "implementer"]);
  return {
    measure: () => measure(terminal, box),
    async close() {
      terminal.press(KEYS.ctrlC);
      await terminal.exited().finally(() => terminal.close());
      await box.remove();
    },
  };
}

const flood: Script = ({ turn }) => ({
  tools: Array.from({ length: 50 }, (_, call): ToolCall => {
    return ["read", { filePath: "lines.txt", offset: 1 + ((turn * 50 + call) % 1000), limit: 1 }];
  }),
});

async function slowKey(terminal: Terminal, box: Sandbox): Promise<number> {
  await terminal.waitFor("lines.txt");
  const turns = box.model.requests.length;
  const times: number[] = [];
  for (let press = 0; press < KEY_PRESSES; press++) {
    await sleep(50);
    terminal.press("?");
    times.push(await timed(() => (press % 2 === 0 ? terminal.waitFor("─ Keys ") : terminal.waitForGone("─ Keys "))));
  }
  if (box.model.requests.length === turns) throw new Error("the flood had dried up");
  return times.toSorted((a, b) => a - b)[Math.floor(KEY_PRESSES * 0.95)]!;
}

/** Linux counts a process's user and system time in hundredths of a second. */
function cpuMs(pid: number): number {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1]!.split(" ");
  return (Number(fields[11]) + Number(fields[12])) * 10;
}

async function idleCpu(terminal: Terminal): Promise<number> {
  await terminal.waitFor(/thinking \((?![01]s)/);
  const before = cpuMs(terminal.seen.pid);
  const passed = await timed(() => sleep(THINKING_MS));
  return (100 * (cpuMs(terminal.seen.pid) - before)) / passed;
}

/** One real run of six steps, and copies of its record. */
async function longHistory(): Promise<Trial> {
  const box = await openWorkload({ opencode: 2 });
  await timeArcher(box);
  const runs = join(box.home, ".archer", "runs");
  const id = readdirSync(runs).find((name) => /^\d/.test(name))!;
  for (const file of ["events.jsonl", "metadata.json"]) {
    const text = readFileSync(join(runs, id, file), "utf8");
    for (let copy = 1; copy < RUNS; copy++) {
      const copyId = `20200101-000000-${String(copy).padStart(4, "0")}`;
      mkdirSync(join(runs, copyId), { recursive: true });
      writeFileSync(join(runs, copyId, file), text.replaceAll(id, copyId));
    }
  }
  return {
    async measure() {
      const start = performance.now();
      const terminal = openLarge(box, ["runs"]);
      await terminal.waitFor(`1 of ${RUNS}`).finally(() => terminal.close());
      return performance.now() - start;
    },
    close: () => box.remove(),
  };
}

export const screens: Scenario[] = [
  {
    name: "screen-keys",
    title: "From a key to its frame at 200x60 in a flood of tool calls, 95th percentile",
    unit: "ms",
    goal: 50,
    rounds: 3,
    prepare: () => onDashboard(flood, slowKey),
  },
  {
    name: "screen-cpu",
    title: "Archer's share of a core at 200x60 while a model thinks (Linux)",
    unit: "%",
    goal: 2,
    rounds: 2,
    prepare: () => onDashboard([{ hang: true }], idleCpu),
  },
  {
    name: "screen-runs",
    title: `From the start of archer runs to its first frame, with ${RUNS} runs`,
    unit: "ms",
    goal: 300,
    prepare: longHistory,
  },
];
