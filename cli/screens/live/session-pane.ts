import {
  activityLabel,
  oneLine,
  plural,
  type RunState,
  type StepState,
  type Todo,
} from "../../../core/protocol/index.ts";
import { lines, pane, theme, wrap, type Ink, type Widget } from "../kit/index.ts";
import { facts, mark } from "../parts/marks.ts";
import { fileLine, problemLines, usageLabel } from "../parts/step-lines.ts";

export const TICK_MS = 500;

const SPINNER = "◐◓◑◒";
const TODO_MARKS = { pending: "pending", active: "running", done: "done", cancelled: "skipped" } as const;

function isAsking(state: RunState, step: StepState): boolean {
  return state.questions.some((question) => question.step === step.name);
}

/** The step's mark, which turns while it works. */
export function liveMark(state: RunState, step: StepState): string {
  if (isAsking(state, step)) return theme.warning("?");
  if (step.status !== "running") return mark(step.status);
  return theme.accent(SPINNER.charAt(Math.floor(Date.now() / TICK_MS) % SPINNER.length));
}

export function activityText(state: RunState, step: StepState): string {
  const label = activityLabel(step, state.questions, Date.now());
  if (isAsking(state, step) || step.activity?.kind === "retrying") return theme.warning(label);
  return step.status === "running" || !step.summary ? label : oneLine(step.summary);
}

export function sessionPane(state: RunState, step: StepState, ink: Ink): Widget {
  const model = step.model ?? (step.plan.kind === "agent" ? step.plan.model : "");
  const foot = (): string =>
    facts(step.attempt > 1 && `attempt ${step.attempt}`, step.session && usageLabel(step.usage));
  const content = lines(({ width, height }) => {
    const activity = wrap(activityText(state, step), width, `${liveMark(state, step)} `);
    const head = [...activity, ...(step.problem ? problemLines(step.problem, width) : [])];
    return [...head, ...work(step, height - head.length)];
  });
  return pane({ title: oneLine(step.name), note: oneLine(model), foot, ink }, content);
}

/** The to-do list and the changed files, which share the room and each show their most recent part. */
function work({ todos, written, commits }: StepState, room: number): string[] {
  const committed = commits.flatMap(({ files }) => files);
  const fileCount = written.length || committed.length;
  const lists = Number(todos.length > 0) + Number(fileCount > 0);
  const gap = room >= todos.length + fileCount + 2 * lists || room > 12 ? [""] : [];
  const rows = Math.max(0, room - lists * (1 + gap.length));
  const fileRows = Math.min(fileCount, Math.max(rows - todos.length, Math.floor(rows / 3)));
  const files =
    written.length > 0
      ? written.slice(written.length - fileRows).map((path) => `${theme.muted("~")} ${oneLine(path)}`)
      : committed.slice(0, fileRows).map(fileLine);
  const done = todos.filter(({ status }) => status === "done").length;
  const heading = (name: string, count: string): string[] => [...gap, `${theme.bold(name)} ${theme.muted(count)}`];
  return [
    ...(todos.length > 0 ? [...heading("To do", `${done}/${todos.length}`), ...todoLines(todos, rows - fileRows)] : []),
    ...(fileCount > 0 ? [...heading("Changed", plural(fileCount, "file")), ...files] : []),
  ];
}

function todoLines(todos: readonly Todo[], count: number): string[] {
  const next = todos.findIndex(({ status }) => status === "active" || status === "pending");
  const top = Math.max(0, Math.min(next < 0 ? Infinity : next - (count > 2 ? 1 : 0), todos.length - count));
  return todos
    .slice(top, top + count)
    .map(
      ({ text, status }) =>
        `${mark(TODO_MARKS[status])} ${theme[status === "active" ? "plain" : "muted"](oneLine(text))}`,
    );
}
