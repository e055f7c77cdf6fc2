import type { Scenario } from "../scenario.ts";
import { openWorkload, timeArcher } from "../workload.ts";

export const modelBytes = ([1, 2] as const).map((opencode): Scenario => ({
  name: `bytes-${opencode}x`,
  title: `Bytes sent to the model in six steps on OpenCode ${opencode}.x`,
  unit: "kB",
  goal: 300,
  rounds: 1,
  async prepare() {
    const box = await openWorkload({ opencode });
    return {
      async measure() {
        await timeArcher(box);
        return box.model.requests.reduce((sum, { body }) => sum + Buffer.byteLength(JSON.stringify(body)), 0) / 1000;
      },
      close: () => box.remove(),
    };
  },
}));
