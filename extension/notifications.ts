import { commands, type Disposable } from "vscode";
import {
  findStep,
  listSome,
  oneLine,
  OUTCOME_LABELS,
  questionTitle,
  verdictOf,
  type Question,
  type RunState,
} from "../core/protocol/index.ts";
import { ACTIONS, questionActions, type Action } from "../webview/actions.ts";
import type { Target } from "../webview/messages.ts";
import { Engine } from "./engine.ts";
import { command, notify, showFailure, type Offers } from "./failures.ts";
import type { Host } from "./host.ts";
import type { LoadedRun } from "./runs/runs.ts";
import { setting } from "./settings.ts";

/** A longer question, or a command of several lines, is allowed only where all of it can be read. */
const LONGEST_QUESTION = 600;

/** Tells the user when one of this window's runs asks something or ends. */
export function announceRuns(host: Host): Disposable {
  return host.runs.onDidAttach((run) => announceRun(host, run));
}

function announceRun({ runs, panels }: Host, run: LoadedRun): void {
  const live = run.live!;
  const liveRuns = (): RunState[] => runs.all().flatMap((other) => other.live?.state ?? []);
  const announced = new Map<string, Question>();

  function ask(question: Question): void {
    if (!live.state.questions.includes(question)) return;
    announced.set(question.id, question);
    announceQuestion(live.state, question, liveRuns().length > 1 ? `${quoted(live.state)}: ` : "");
  }

  function tidyUp(question: Question): void {
    announced.delete(question.id);
    // An extension cannot take its notification back, only put all of them away under the bell.
    if (liveRuns().every(({ questions }) => questions.length === 0))
      void commands.executeCommand("notifications.hideToasts");
    if (question.kind === "gate" && setting("openDashboardOnStart")) panels.show("dashboard", run);
  }

  // One that the mode or a listener answers at once needs no notification.
  const askSoon = (question: Question): unknown => setTimeout(ask, 50, question);
  live.state.questions.forEach(askSoon);
  live.subscribe((event) => {
    if (event.type === "question.asked") askSoon(event.question);
    const answered = event.type === "question.closed" && event.answer && announced.get(event.question);
    if (answered) tidyUp(answered);
  });
  live.ended.then((state) => announceEnd(run, state)).catch(showFailure);
}

export function quoted({ title }: Pick<RunState, "title">): string {
  return `“${oneLine(title, 60)}”`;
}

function buttons(actions: Action[], target: Target): Offers {
  return Object.fromEntries(actions.map((action) => [ACTIONS[action].label, command(`archer.${action}`, target)]));
}

function announceQuestion(state: RunState, question: Question, prefix: string): void {
  const target = { run: state.id, question: question.id };
  const title = prefix + questionTitle(question);
  const actions = questionActions(state, question, true);
  if (question.kind === "recovery") {
    notify("Warning", `${title}: ${listSome(question.files, 5)}`, buttons(actions, target));
  } else if (question.kind === "gate") {
    if (setting("openChangesOnReview")) void commands.executeCommand("archer.openChanges", target);
    const main = actions.filter((action) => action === "approve" || action === "requestChanges");
    const headline = findStep(state, question.reviewedStep ?? "")?.summary;
    notify(
      "Information",
      `${title}${headline ? `: “${oneLine(headline, 100)}”` : ""}. Comment on lines in the diff, or approve it.`,
      {
        ...buttons(main, target),
        "More…": command("archer.review", target),
      },
    );
  } else {
    const { action, reason, patterns } = question;
    const always = patterns.length > 0 ? ` Always Allow covers ${patterns.join(", ")} in this run.` : "";
    const text = `${title}: “${action}”. Reason: ${reason.replace(/\.?$/, ".")}${always}`;
    if (text.length <= LONGEST_QUESTION && !action.includes("\n"))
      return notify("Warning", text, buttons(actions, target));
    const offers = { "Show All of It": command("archer.showDashboard", target), ...buttons(["reject"], target) };
    notify("Warning", `${title}: ${oneLine(action, 120)}`, offers);
  }
}

function announceEnd({ id }: LoadedRun, state: RunState): void {
  if (Engine.isShuttingDown) return;
  const target = { run: id };
  if (state.problem) void commands.executeCommand("archer.mend", target);
  const verdict = verdictOf(state);
  if (!verdict) return;
  const all = verdict.problems.length > 0 ? verdict.problems : verdict.doubts;
  const reasons = all.slice(0, 2).map((reason) => `${reason.replaceAll("`", "")}.`);
  if (all.length > 2) reasons.push(`And ${all.length - 2} more.`);
  const isWrong = verdict.kind === "needs-attention";
  notify(
    isWrong ? "Warning" : "Information",
    `${OUTCOME_LABELS[verdict.kind]}: ${quoted(state)}. ${reasons.join(" ")}`,
    buttons(["openChanges", "openSummary", isWrong ? "fixFinding" : "finish"], target),
  );
}
