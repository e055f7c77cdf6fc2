import { elapsed, formatCost, formatDuration, oneLine, type RunState } from "../../../core/protocol/index.ts";
import { inset, lines, spread, theme, type Part } from "../kit/index.ts";
import { facts } from "./marks.ts";

export function titleLine(title: string, corner: string, width: number): string {
  return spread(`${theme.accent(theme.bold("Archer"))}  ${theme.bold(oneLine(title))}`, corner, width);
}

/** No dialog covers the first line, so `corner` is always in sight. */
export function runHeader(state: RunState, corner: string): Part {
  const where = facts(state.id, oneLine(state.plan.pipeline), oneLine(state.repository.branch));
  const { maxCost } = state.plan.settings;
  const cost = formatCost(state.usage.cost) + (maxCost === undefined ? "" : ` of ${formatCost(maxCost)}`);
  const spent = facts(formatDuration(elapsed(state.clock, Date.now())), cost);
  const content = lines(({ width }) => [
    titleLine(state.title, corner, width),
    spread(theme.muted(where), spent, width),
  ]);
  return [2, inset(content)];
}
