import { posix } from "node:path";
import { commands, window, type Uri } from "vscode";
import {
  changeRange,
  findStep,
  oneLine,
  plural,
  stepRange,
  type CommitRange,
  type FileChange,
} from "../../core/protocol/index.ts";
import { notify } from "../failures.ts";
import type { Subject } from "../host.ts";
import { lineRange } from "../open.ts";
import { withoutIcons } from "../text.ts";
import { changesTitle } from "./active-review.ts";
import { gateOf } from "./gate.ts";
import { revisionUri, type Revision } from "./revisions.ts";

/** The multi-file editor loads every file before it shows the first. */
const MOST_FILES_AT_ONCE = 300;

interface Changes {
  range: CommitRange;
  files: FileChange[];
}

/** Of one commit, of a step, or of the whole run. */
export async function changesOf({ run: { engine, state }, step: name, commit: id }: Subject): Promise<Changes> {
  const step = name === undefined ? undefined : findStep(state, name);
  const commits = step?.commits.filter((commit) => commit.id === (id ?? commit.id)) ?? [];
  const [only] = commits;
  if (only && commits.length === 1) return { range: { from: only.parent, to: only.id }, files: only.files };
  const range = (step && stepRange(step)) ?? gateOf(state)?.range ?? changeRange(state);
  const { changedFiles } = await import("../../core/history.ts");
  const files = await changedFiles(engine.env, state, range);
  // Other steps' commits may lie between a step's own.
  const own = new Set(commits.flatMap((commit) => commit.files.map(({ path }) => path)));
  return { range, files: step ? files.filter(({ path }) => own.has(path)) : files };
}

function sidesOf(run: string, { from, to }: CommitRange, file: FileChange, as?: Revision["as"]): [Uri, Uri] {
  return [
    revisionUri({ run, commit: from, path: file.oldPath ?? file.path, as: file.status === "added" ? "absent" : as }),
    revisionUri({ run, commit: to, path: file.path, as: file.status === "deleted" ? "absent" : as }),
  ];
}

export async function openChanges(subject: Subject): Promise<void> {
  const { range, files } = await changesOf(subject);
  const { state } = subject.run;
  if (files.length === 0) return notify("Information", "The run has committed no change so far.", {});
  if (files.length > MOST_FILES_AT_ONCE) return pickFile(subject, { range, files });
  const resources = files.map((file) => {
    // This editor would leave a binary file out without a word.
    const [before, after] = sidesOf(state.id, range, file, file.binary ? "size" : undefined);
    return [after, file.status === "added" ? undefined : before, file.status === "deleted" ? undefined : after];
  });
  await commands.executeCommand("vscode.changes", changesTitle(state, subject.step), resources);
}

async function pickFile(subject: Subject, { range, files }: Changes): Promise<void> {
  const items = files.map((file) => ({ file, label: withoutIcons(file.path), description: file.status }));
  const placeHolder = `${plural(files.length, "file")} are too many for one editor. Select one.`;
  const picked = await window.showQuickPick(items, { placeHolder });
  if (picked) await showFile(subject, range, picked.file);
}

export async function openFileChange(subject: Subject): Promise<void> {
  const { range, files } = await changesOf(subject);
  const file = files.find(({ path }) => path === subject.file);
  if (file) await showFile(subject, range, file);
}

async function showFile({ run, step, line }: Subject, range: CommitRange, file: FileChange): Promise<void> {
  const [before, after] = sidesOf(run.id, range, file);
  const names = [...new Set([file.oldPath ?? file.path, file.path].map((path) => posix.basename(path)))].join(" → ");
  const title = oneLine(`${names} (${step ?? "all steps"})`);
  // An image has no empty version to be compared with.
  if (file.binary && (file.status === "added" || file.status === "deleted"))
    await commands.executeCommand("vscode.open", file.status === "added" ? after : before, {}, title);
  else
    await commands.executeCommand("vscode.diff", before, after, title, {
      selection: line ? lineRange(line) : undefined,
    });
}
