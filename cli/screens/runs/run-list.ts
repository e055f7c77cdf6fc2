import {
  elapsed,
  formatCost,
  formatDate,
  formatDuration,
  oneLine,
  OUTCOME_LABELS,
  type RunSummary,
} from "../../../core/protocol/index.ts";
import { fit, lines, pane, theme, widest, wrap, type Widget } from "../kit/index.ts";
import { facts, mark, outcomeLabel } from "../parts/marks.ts";
import { stepRow } from "../parts/step-row.ts";

const OUTCOME_WIDTH = 2 + widest(Object.values(OUTCOME_LABELS));
const ROOM_FOR_ALL = 75;

/** A narrow list has the outcome's mark without its name, and the date without its year. */
export function runRow({ outcome, startedAt, usage, title }: RunSummary, width: number): string {
  const isWide = width >= ROOM_FOR_ALL;
  const status = isWide ? fit(outcomeLabel(outcome), OUTCOME_WIDTH) : mark(outcome);
  const date = formatDate(startedAt).slice(isWide ? 0 : "2026-".length);
  return `${status} ${theme.muted(`${date} ${formatCost(usage.cost).padStart(6)}`)}  ${oneLine(title)}`;
}

export function runPane(run: RunSummary | undefined): Widget {
  if (!run) return pane({}, lines([]));
  const { outcome, clock, usage, title, plan, repository, steps } = run;
  const content = lines(({ width, height }) => {
    const head = [
      ...wrap(theme.bold(oneLine(title)), width).slice(0, 3),
      outcomeLabel(outcome),
      theme.muted(facts(oneLine(plan.pipeline), formatDuration(elapsed(clock, Date.now())), formatCost(usage.cost))),
      ...wrap(theme.muted(oneLine(`${repository.branch} in ${repository.root}`)), width).slice(0, 3),
      "",
    ];
    const hasRoom = head.length + 2 * steps.length <= height;
    const stepLines = steps.flatMap((step) => [
      stepRow(step, width),
      ...(hasRoom && step.summary ? [`  ${theme.muted(oneLine(step.summary))}`] : []),
    ]);
    return [...head, ...stepLines];
  });
  return pane({ title: oneLine(run.id) }, content);
}
