import { Uri, window } from "vscode";
import { formatDate, OUTCOME_LABELS } from "../core/protocol/index.ts";
import { questionActions, runActions } from "../webview/actions.ts";
import { statusLook } from "../webview/looks.ts";
import type { Target } from "../webview/messages.ts";
import { notify } from "./failures.ts";
import type { Host, Subject } from "./host.ts";
import { activeReviewRun } from "./review/active-review.ts";
import { revisionOf } from "./review/revisions.ts";
import { threadTargets } from "./review/threads.ts";
import type { TrackedRun } from "./runs/runs.ts";
import { joined, withoutIcons } from "./text.ts";
import { TreeNode } from "./tree/row-tree.ts";

/** What a command applies to: the row, thread or editor that it came from, else the run that the user picks. */
export async function subjectOf(host: Host, command: string, argument: unknown): Promise<Subject | undefined> {
  const target = targetOf(argument) ?? (await pickRun(host, command));
  return target && { ...target, run: await host.runs.load(target.run) };
}

function targetOf(argument: unknown): Target | undefined {
  if (argument instanceof TreeNode) return argument.row.target;
  if (argument instanceof Uri) {
    const revision = revisionOf(argument);
    return revision && { run: revision.run, file: revision.path };
  }
  if (typeof argument !== "object" || argument === null) return undefined;
  return "run" in argument ? (argument as Target) : threadTargets.get(argument);
}

function suits(command: string, { summary, state, live }: TrackedRun): boolean {
  const isLive = Boolean(live);
  if (command === "showDashboard" || command === "openRunFolder") return true;
  const atQuestions = state?.questions.flatMap((question) => questionActions(state, question, isLive)) ?? [];
  const actions: string[] = [...runActions(state ?? summary, isLive), ...atQuestions];
  return actions.includes(command === "review" ? "approve" : command.replace("review.", ""));
}

async function pickRun({ runs, panels }: Host, command: string): Promise<Target | undefined> {
  await runs.refresh();
  const suitable = runs.all().filter((run) => (run.isInWorkspace || run.isRecent) && suits(command, run));
  const inView = activeReviewRun(runs) ?? panels.activeRun();
  const likely = [
    suitable.filter(({ id }) => id === inView),
    suitable.filter(({ summary }) => summary.status === "running"),
    runs.current().filter((run) => suitable.includes(run)),
  ].find((candidates) => candidates.length > 0);
  if (likely?.length === 1) return { run: likely[0]!.id };
  if (suitable.length === 0) {
    notify("Information", "There is no run here that this applies to.", {});
    return undefined;
  }
  const items = suitable.map(({ summary: { id, title, outcome, startedAt } }) => ({
    run: id,
    label: `$(${statusLook(outcome).icon}) ${withoutIcons(title)}`,
    description: joined(OUTCOME_LABELS[outcome], formatDate(startedAt), id),
  }));
  const picked = await window.showQuickPick(items, { placeHolder: "Select a run", matchOnDescription: true });
  return picked && { run: picked.run };
}
