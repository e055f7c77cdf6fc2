import { posix } from "node:path";
import { ThemeIcon } from "vscode";
import type { Hunk } from "../../core/history.ts";
import { hasHunks, oneLine, printable, type FileChange, type StepCommit } from "../../core/protocol/index.ts";
import type { Target } from "../../webview/messages.ts";
import { changeUri } from "../review/revisions.ts";
import type { LoadedRun } from "../runs/runs.ts";
import { joined } from "../text.ts";
import { offering, onClick, unreadable, type Row } from "./rows.ts";

const LONGEST_TOOLTIP = 2000;

// A commit may hold thousands of files, and never changes.
const rowsOfCommits = new WeakMap<StepCommit, Row[]>();

export function fileRows(run: LoadedRun, commit: StepCommit, step: Target): Row[] {
  if (!rowsOfCommits.has(commit))
    rowsOfCommits.set(
      commit,
      commit.files.map((file) => fileRow(run, commit, file, { ...step, commit: commit.id, file: file.path })),
    );
  return rowsOfCommits.get(commit)!;
}

function fileRow(run: LoadedRun, commit: StepCommit, file: FileChange, target: Target): Row {
  const { path, oldPath, status, binary, additions, deletions } = file;
  const item = {
    label: oneLine(posix.basename(path)),
    description: joined(folderOf(path), binary ? "binary" : `+${additions} −${deletions}`),
    tooltip: printable(oldPath ? `${path}, renamed from ${oldPath}` : `${path}, ${status}`),
    resourceUri: changeUri(file),
    iconPath: ThemeIcon.File,
    contextValue: offering("file", status === "deleted" ? ["revertFile"] : ["openFile", "revertFile"]),
    command: onClick("openFileChange", target),
  };
  let hunks: Promise<Row[]> | undefined;
  const children = (): Promise<Row[]> => (hunks ??= hunkRows(run, commit, file, target).catch(unreadable));
  const isExpandable = hasHunks(file) && additions + deletions > 0;
  return { key: `file:${path}`, item, target, children: isExpandable ? children : undefined };
}

async function hunkRows(
  { engine, state }: LoadedRun,
  commit: StepCommit,
  file: FileChange,
  target: Target,
): Promise<Row[]> {
  const { readHunks } = await import("../../core/history.ts");
  const hunks = await readHunks(engine.env, state, { from: commit.parent, to: commit.id }, file);
  return hunks.map((hunk) => hunkRow(hunk, target));
}

function hunkRow({ line, text }: Hunk, file: Target): Row {
  const lines = text.split("\n");
  const [added = [], removed = []] = ["+", "-"].map((sign) => lines.filter((at) => at.startsWith(sign)));
  const first = line + lines.findIndex((at) => !at.startsWith(" "));
  const item = {
    label: oneLine([...added, ...removed].find((at) => at.slice(1).trim())?.slice(1) ?? "Blank lines", 60),
    description: joined(`line ${Math.max(1, first)}`, `+${added.length} −${removed.length}`),
    tooltip: printable(text.slice(0, LONGEST_TOOLTIP)),
    iconPath: new ThemeIcon("diff"),
    contextValue: offering("hunk", ["revertHunk"]),
    command: onClick("openFileChange", { ...file, line: first }),
  };
  return { key: String(line), item, target: { ...file, line } };
}

export function uncommittedRow(file: string, why: string, parent: Target): Row {
  const item = {
    label: oneLine(posix.basename(file)),
    description: joined(folderOf(file), why),
    iconPath: new ThemeIcon("edit"),
    command: onClick("openFile", { ...parent, file }),
  };
  return { key: `uncommitted:${file}`, item };
}

function folderOf(path: string): string | false {
  return path.includes("/") && oneLine(posix.dirname(path));
}
