import {
  CommentMode,
  comments,
  CommentThreadCollapsibleState,
  CommentThreadState,
  Disposable,
  workspace,
  type Comment,
  type CommentThread,
} from "vscode";
import { findingStatus, findStep, oneLine, type Finding, type RunState } from "../../core/protocol/index.ts";
import { findingActions } from "../../webview/actions.ts";
import { lineRange } from "../open.ts";
import type { Runs } from "../runs/runs.ts";
import { offering } from "../tree/rows.ts";
import { revisionOf, type Revision } from "./revisions.ts";
import { threadTargets } from "./threads.ts";

/** Findings as comments on their lines, in the diffs that are open. */
export function showFindingThreads(runs: Runs): Disposable {
  const controller = comments.createCommentController("archer-findings", "Archer Findings");
  let threads = new Map<string, CommentThread>();

  function update(): void {
    const kept = new Map<string, CommentThread>();
    for (const { uri } of workspace.textDocuments) {
      const revision = revisionOf(uri);
      const { state, live } = (revision && runs.get(revision.run)) ?? {};
      if (!revision || !state) continue;
      for (const finding of findingsIn(state, revision)) {
        const contextValue = offering("finding", findingActions(state, finding, Boolean(live)));
        const key = JSON.stringify([uri.toString(), finding, contextValue]);
        const thread =
          threads.get(key) ??
          Object.assign(
            controller.createCommentThread(uri, lineRange(finding.line), [commentOf(finding)]),
            lookOf(finding),
            { contextValue },
          );
        threadTargets.set(thread, { run: state.id, finding: finding.id });
        kept.set(key, thread);
      }
    }
    for (const [key, thread] of threads) if (!kept.has(key)) thread.dispose();
    threads = kept;
  }

  return Disposable.from(
    controller,
    runs.onDidChange(update),
    workspace.onDidOpenTextDocument(({ uri }) => revisionOf(uri) && update()),
    workspace.onDidCloseTextDocument(({ uri }) => revisionOf(uri) && update()),
  );
}

/** A line number holds for the version of the file that the reviewer saw, and stays a fair guess for the run's last. */
function findingsIn(state: RunState, { path, commit, as }: Revision): Finding[] {
  return state.proof.findings.filter((finding) => {
    if (as || finding.file !== path) return false;
    const upToFinder = state.steps.slice(0, state.steps.indexOf(findStep(state, finding.foundBy)!) + 1);
    const seen = upToFinder
      .flatMap(({ commits }) => commits)
      .findLast(({ files }) => files.some((file) => file.path === path));
    return commit === seen?.id || (commit === state.head && finding.status === "open");
  });
}

function commentOf(finding: Finding): Comment {
  // A body that is a string is shown as it is, not as Markdown.
  const body = oneLine(finding.title, 1000);
  return { body, author: { name: finding.foundBy }, label: oneLine(findingStatus(finding)), mode: CommentMode.Preview };
}

function lookOf(finding: Finding): Partial<CommentThread> {
  const isOpen = finding.status === "open";
  const { Expanded, Collapsed } = CommentThreadCollapsibleState;
  return {
    label: `Finding ${finding.id}`,
    canReply: false,
    state: isOpen ? CommentThreadState.Unresolved : CommentThreadState.Resolved,
    collapsibleState: isOpen ? Expanded : Collapsed,
  };
}
