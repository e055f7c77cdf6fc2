import { window } from "vscode";
import { CHOICES, MODE_LABELS, type Answer, type PermissionMode, type Question } from "../core/protocol/index.ts";
import type { Subject } from "./host.ts";

const MODE_DETAILS: Record<PermissionMode, string> = {
  off: "Asks you about each command that no rule allows or denies",
  auto: "Allows and logs whatever is not denied",
  smart: "A judge model allows what is harmless, and you get the rest",
};

/** The question that a subject names, else the run's first of that kind. Undefined once it has been answered. */
export function questionOf<K extends Question["kind"]>(
  { run, question }: Subject,
  kind: K,
): Extract<Question, { kind: K }> | undefined {
  return run.live?.state.questions.find(
    (open): open is Extract<Question, { kind: K }> => open.kind === kind && (question ?? open.id) === open.id,
  );
}

export function answer({ run, question }: Subject, reply: Answer): void {
  const id = question ?? run.state.questions.find(({ kind }) => CHOICES[kind].includes(reply.choice))?.id;
  // An extension cannot take a notification back, so its buttons can outlive the question.
  if (!id || !run.state.questions.some((open) => open.id === id))
    window.setStatusBarMessage("That question is no longer open.", 4000);
  else run.live?.send({ type: "answer", question: id, answer: reply });
}

export async function rejectWithNote(subject: Subject): Promise<void> {
  const note = await window.showInputBox({ title: "Reject", prompt: "Tell the agent why, or what to do instead" });
  if (note !== undefined) answer(subject, { choice: "reject", note: note.trim() || undefined });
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
