import { outcomeOf, plural, shortCommit, verdictOf, type RunState } from "../../../core/protocol/index.ts";
import { clean, lines, pane, PANE_FRAME, theme, wrap, type Part } from "../kit/index.ts";
import { facts, inkOf, mark, outcomeLabel } from "../parts/marks.ts";
import { problemLines } from "../parts/step-lines.ts";

/** The verdict with its reasons, or why the run has none. It takes at most `room` lines. */
export function banner(state: RunState, width: number, room: number): Part {
  const outcome = outcomeOf(state);
  const all = reasonLines(state, width - PANE_FRAME.width);
  const height = Math.max(1, Math.min(all.length, room - PANE_FRAME.height));
  const foot = (): string => (all.length > height ? `${plural(all.length - height, "more line")} in Summary` : "");
  const note = state.squashed && `squashed into ${shortCommit(state.squashed)}`;
  const options = { title: outcomeLabel(outcome), note, foot, ink: inkOf(outcome) };
  return [height + PANE_FRAME.height, pane(options, lines(all))];
}

function reasonLines(state: RunState, width: number): string[] {
  if (state.status === "running") return [`Process ${state.owner.pid} drives this run. This view follows it.`];
  const verdict = verdictOf(state);
  if (!verdict) {
    const resume = theme.muted(`Go on with: archer --resume ${state.id}`);
    return [...(state.problem ? problemLines(state.problem, width) : []), resume];
  }
  if (verdict.kind === "done") return wrap(grounds(state), width);
  return [
    ...verdict.problems.flatMap((reason) => wrap(clean(reason), width, `${mark("failed")} `)),
    ...verdict.doubts.flatMap((reason) => wrap(clean(reason), width, `${mark("unverified")} `)),
  ];
}

function grounds({ proof: { checks, criteria, findings } }: RunState): string {
  const open = findings.filter(({ status }) => status === "open").length;
  return facts(
    `${plural(checks.length, "check")} green`,
    criteria.length > 0 && `${plural(criteria.length, "criterion", "criteria")} met with evidence`,
    open > 0 ? `${plural(open, "open finding")}, none critical or high` : "no open finding",
  );
}
