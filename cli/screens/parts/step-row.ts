import { elapsed, formatCost, formatDuration, oneLine, type StepSummary } from "../../../core/protocol/index.ts";
import { PANE_FRAME, spread, theme, widest } from "../kit/index.ts";
import { mark } from "./marks.ts";

type Step = Pick<StepSummary, "name" | "status" | "clock" | "usage">;

const TIME_WIDTH = 7;
const COST_WIDTH = 6;
const WIDTH_WITH_FIGURES = 22;

export function stepRow(step: Step, width: number, sign = mark(step.status)): string {
  const name = oneLine(step.name);
  if (width < WIDTH_WITH_FIGURES) return `${sign} ${name}`;
  if (step.status === "skipped" || step.status === "dropped")
    return spread(`${sign} ${theme.muted(name)}`, theme.muted(step.status), width);
  const time = elapsed(step.clock, Date.now());
  if (step.status === "pending" && time === 0) return `${sign} ${theme.muted(name)}`;
  const cost = step.usage.cost > 0 ? formatCost(step.usage.cost) : "";
  return spread(`${sign} ${name}`, theme.muted(`${formatDuration(time)} ${cost.padStart(COST_WIDTH)}`), width);
}

/** The width of a pane that lists these steps, on a screen this wide. */
export function stepsPaneWidth(steps: readonly Step[], screenWidth: number): number {
  const marks = 4;
  const row = marks + widest(steps.map(({ name }) => name)) + TIME_WIDTH + COST_WIDTH + 2;
  const needed = PANE_FRAME.width + Math.max(row, WIDTH_WITH_FIGURES + 2);
  return Math.min(Math.max(needed, Math.min(50, Math.floor(screenWidth * 0.3))), Math.floor(screenWidth * 0.45));
}
