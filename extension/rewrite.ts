import { ProgressLocation, TabInputTextDiff, Uri, window } from "vscode";
import { ArcherError, plural, shortCommit, type CommitRange, type FileChange } from "../core/protocol/index.ts";
import { command, notify, type Offers } from "./failures.ts";
import type { Host, Subject } from "./host.ts";
import { changesOf } from "./review/diffs.ts";
import { revisionOf } from "./review/revisions.ts";
import type { LoadedRun } from "./runs/runs.ts";
import { askNumber } from "./start/inputs.ts";
import { askToSave, unsavedIn } from "./unsaved.ts";

const DAY_MS = 86_400_000;

type History = typeof import("../core/history.ts");

async function confirmed(question: string, detail: string, button: string): Promise<boolean> {
  return (await window.showWarningMessage(question, { modal: true, detail }, button)) === button;
}

/** Undefined when the user calls it off. */
async function rewriting<T>(
  run: LoadedRun,
  title: string,
  work: (history: History) => Promise<T>,
): Promise<T | undefined> {
  if (!(await askToSave(unsavedIn(run.state.repository.directory), "Archer is about to change files on disk.")))
    return undefined;
  return window.withProgress({ location: ProgressLocation.Window, title }, async () =>
    work(await import("../core/history.ts")),
  );
}

function tellWithUndo({ log }: Host, message: string, undo: string, offers: Offers = {}): void {
  log.write(`${message} ${undo}`);
  notify("Information", `${message} ${undo}`, offers);
}

export async function rewind({ run, step = "" }: Subject, host: Host): Promise<void> {
  const detail = "This step and the later ones are undone, and Resume does them again. The old commits are kept.";
  if (!(await confirmed(`Rewind to just before ${step}?`, detail, "Rewind"))) return;
  const result = await rewriting(run, "Rewinding", ({ rewindRun }) => rewindRun(run.engine.env, run.id, step));
  if (!result) return;
  host.runs.update(run, result.state);
  const target = { run: run.id };
  const offers = { Resume: command("archer.resume", target), "Resume With…": command("archer.resumeWith", target) };
  tellWithUndo(host, `Rewound to before ${step}.`, result.undo, offers);
}

export async function drop({ run, step = "" }: Subject, host: Host): Promise<void> {
  const detail = "Its commit is taken out of the branch and the later ones stay. The old commits are kept.";
  if (!(await confirmed(`Drop ${step}?`, detail, "Drop"))) return;
  const result = await rewriting(run, "Dropping", ({ dropStep }) => dropStep(run.engine.env, run.id, step));
  if (!result) return;
  host.runs.update(run, result.state);
  tellWithUndo(host, `Dropped ${step}.`, result.undo);
}

export async function finish({ run }: Subject, host: Host): Promise<void> {
  const message = await window.showInputBox({
    title: "Finish",
    prompt: "The run's commits become one, with your hooks and signing. Nothing is pushed.",
    placeHolder: "Commit message (leave it empty for one from the PRD)",
    ignoreFocusOut: true,
  });
  if (message === undefined) return;
  const result = await rewriting(run, "Finishing", ({ finishRun }) =>
    finishRun(run.engine.env, run.id, message.trim() || undefined),
  );
  if (!result) return;
  host.runs.update(run, result.state);
  const offers = { "Open PR.md": command("vscode.open", Uri.file(result.pullRequest)) };
  tellWithUndo(host, `Finished as ${shortCommit(result.commit)}.`, result.undo, offers);
}

async function revert(run: LoadedRun, range: CommitRange, file: FileChange, line?: number): Promise<void> {
  await rewriting(run, "Reverting", async ({ revertChange }) => {
    await revertChange(run.engine.env, run.state, range, file, line);
    const what = line === undefined ? "the change to" : "one hunk of";
    notify("Information", `Reverted ${what} ${file.path}. It is not committed.`, {
      "Source Control": command("workbench.view.scm"),
    });
  });
}

/** A file's change, or with a line the hunk there. */
export async function revertRow(subject: Subject): Promise<void> {
  const { range, files } = await changesOf(subject);
  const file = files.find(({ path }) => path === subject.file);
  if (file) await revert(subject.run, range, file, subject.line);
}

export async function revertHunkAtCursor({ runs }: Host): Promise<void> {
  const input = window.tabGroups.activeTabGroup.activeTab?.input;
  const editor = window.activeTextEditor;
  const [before, after] = input instanceof TabInputTextDiff ? [input.original, input.modified].map(revisionOf) : [];
  if (!before || !after || !editor || revisionOf(editor.document.uri)?.commit !== after.commit)
    throw new ArcherError(
      "usage",
      "Open a step's file from the Archer sidebar, and put the cursor on a new line of the hunk.",
    );
  const run = await runs.load(after.run);
  const range = { from: before.commit, to: after.commit };
  const { changedFiles } = await import("../core/history.ts");
  const file = (await changedFiles(run.engine.env, run.state, range)).find(({ path }) => path === after.path);
  if (file) await revert(run, range, file, editor.selection.active.line + 1);
}

export async function prune({ engine, runs, log }: Host): Promise<void> {
  const days = await askNumber("Days", "Delete the finished runs that are older than this many days. Branches stay.", {
    value: 30,
  });
  if (days === undefined) return;
  const { pruneRuns } = await import("../core/history.ts");
  const { deleted, kept } = await pruneRuns(engine.env, days * DAY_MS);
  for (const { id, reason } of kept) log.write(`Kept ${id}: ${reason}`);
  await runs.refresh();
  const offers: Offers = kept.length > 0 ? { [`Why ${kept.length} Stayed`]: () => log.show() } : {};
  notify("Information", `Deleted ${plural(deleted.length, "run")}.`, offers);
}
