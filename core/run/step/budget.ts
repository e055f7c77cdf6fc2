import { ArcherError, formatCost, type RunState, type Usage } from "../../protocol/index.ts";
import type { RunContext } from "../context.ts";

export function recordUsage(run: RunContext, step: string, usage: Usage): void {
  run.recorder.emit({ type: "step.usage", step, usage });
  const excess = budgetExcess(run.recorder.state);
  if (excess) run.halt(excess);
}

export function budgetExcess({ usage, plan }: Pick<RunState, "usage" | "plan">): ArcherError | undefined {
  const { maxCost } = plan.settings;
  if (maxCost === undefined || usage.cost <= maxCost) return undefined;
  return new ArcherError(
    "budget",
    `The run has cost ${formatCost(usage.cost)}, which is past its limit of ${formatCost(maxCost)}.`,
    {
      cure: "Resume it with a higher --max-cost.",
    },
  );
}
