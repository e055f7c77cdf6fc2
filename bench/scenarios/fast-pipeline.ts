import type { Scenario } from "../scenario.ts";
import { againstFloor } from "../workload.ts";

const workload = { opencode: 2, pipeline: "fast", stepMs: 10_000 } as const;
const common = { unit: "ms", goal: 0.55, rounds: 2 } as const;

export const fastPipeline: Scenario[] = [
  {
    ...common,
    name: "fast-small",
    title: "The fast pipeline at 10 s a step, over the floor's six steps in sequence",
    prepare: () => againstFloor(workload),
  },
  {
    ...common,
    name: "fast-large",
    title: "The same on 20,000 files with a real node_modules",
    prepare: () => againstFloor({ ...workload, files: 20_000, hasNodeModules: true }),
  },
];
