import { window } from "vscode";
import { MODE_LABELS, type Answer, type PermissionMode, type Question } from "../core/protocol/index.ts";
import { notify } from "./failures.ts";
import type { Subject } from "./host.ts";

const MODE_DETAILS: Record<PermissionMode, string> = {
  off: "Asks you about each command that no rule allows or denies",
  auto: "Allows and logs whatever is not denied",
  smart: "A judge model allows what is harmless, and you get the rest",
};

/** The question that a subject names, else the run's first of that kind. Where none is open, it tells the user. */
export function questionOf<K extends Question["kind"]>(
  { run, question }: Subject,
  kind: K,
): Extract<Question, { kind: K }> | undefined {
  const found = run.live?.state.questions.find(
    (open): open is Extract<Question, { kind: K }> => open.kind === kind && (question ?? open.id) === open.id,
  );
  // An extension cannot take a notification back, so its buttons can outlive the question.
  if (!found) notify("Information", "That question is no longer open, so this did nothing.", {});
  return found;
}

/** False when the question is no longer open. */
export function answer(subject: Subject, kind: Question["kind"], reply: Answer): boolean {
  const question = questionOf(subject, kind);
  if (question) subject.run.live?.send({ type: "answer", question: question.id, answer: reply });
  return question !== undefined;
}

export async function rejectWithNote(subject: Subject): Promise<void> {
  const prompt = "Tell the agent why, or what to do instead";
  const note = await window.showInputBox({ title: "Reject", prompt, ignoreFocusOut: true });
  if (note !== undefined) answer(subject, "permission", { choice: "reject", note: note.trim() || undefined });
}

export async function pickMode(current: PermissionMode): Promise<PermissionMode | undefined> {
  const items = (Object.keys(MODE_LABELS) as PermissionMode[]).map((mode) => ({
    mode,
    label: MODE_LABELS[mode],
    description: mode === current ? "current" : undefined,
    detail: MODE_DETAILS[mode],
  }));
  return (
    await window.showQuickPick(items, { placeHolder: "Select the permission mode. What is denied stays denied." })
  )?.mode;
}

export async function setMode({ run }: Subject): Promise<void> {
  const mode = await pickMode(run.state.mode);
  if (mode) run.live?.send({ type: "setMode", mode });
}
