import type { Scenario } from "../scenario.ts";
import { againstFloor } from "../workload.ts";

const GOALS = { 1: 1.25, 2: 1.4 };

export const sixSteps = ([1, 2] as const).flatMap((opencode): Scenario[] => [
  {
    name: `steps-${opencode}x-small`,
    title: `Six steps on OpenCode ${opencode}.x with an instant model, over the floor`,
    unit: "ms",
    goal: GOALS[opencode],
    prepare: () => againstFloor({ opencode }),
  },
  {
    name: `steps-${opencode}x-large`,
    title: `The same on 20,000 files, with five edits a step`,
    unit: "ms",
    goal: GOALS[opencode],
    prepare: () => againstFloor({ opencode, files: 20_000, editsPerStep: 5 }),
  },
]);
