import { readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Script, ToolCall } from "../../core/demo/scripted-model.ts";
import { openSandbox } from "../../test/support/open-sandbox.ts";
import type { Scenario } from "../scenario.ts";
import { PRD } from "../workload.ts";

const EVENTS = 100_000;
/** Many short sessions, since OpenCode slows down with the length of one. */
const [STEPS, TURNS, CALLS] = [100, 10, 50];

/** Each call makes two events: the list and the end of the call. */
const flood: Script = ({ turn }) => {
  const call = (_: unknown, n: number): ToolCall => {
    const todos = [{ content: `Item ${turn}.${n}`, status: "in_progress" }];
    return ["todowrite", { todos }];
  };
  return turn < TURNS ? { tools: Array.from({ length: CALLS }, call) } : { text: "# Looked at it" };
};

export const peakMemory: Scenario = {
  name: "memory",
  title: "Archer's own peak memory in a run of 100,000 events",
  unit: "MB",
  goal: 150,
  rounds: 1,
  async prepare() {
    const steps = Array.from({ length: STEPS }, (_, n) => ({ agent: "implementer", name: `step-${n}` }));
    const files = { ".archer/config.yaml": JSON.stringify({ pipelines: { default: { steps } } }) };
    const box = await openSandbox({ scripts: { flood }, files });
    const probe = join(box.root, "probe.mjs");
    box.write(probe, 'process.on("exit", () => console.error(`peak ${process.resourceUsage().maxRSS}`));');
    return {
      async measure() {
        const env = { NODE_OPTIONS: `--import=${pathToFileURL(probe).href}` };
        const { exitCode, stderr } = await box.archer([PRD, "--model", "scripted/flood"], { env, stdout: "ignore" });
        if (exitCode !== 0) throw new Error(`archer exited with ${exitCode}:\n${stderr}`);
        const runs = join(box.home, ".archer", "runs");
        const events = box.read(join(runs, readdirSync(runs).sort().at(-1)!, "events.jsonl")).split("\n").length - 1;
        if (events < EVENTS) throw new Error(`the run had only ${events} events`);
        return (Number(/peak (\d+)/.exec(stderr)![1]) * 1024) / 1e6;
      },
      close: () => box.remove(),
    };
  },
};
