import {
  formatDuration,
  oneLine,
  plural,
  type Answer,
  type PermissionQuestion,
  type RecoveryQuestion,
} from "../../../core/protocol/index.ts";
import type { Run } from "../../../core/index.ts";
import { clean, Dialog, textPrompt, theme, wrap, type Binding, type Screen } from "../kit/index.ts";
import { facts } from "../parts/marks.ts";

type Question = PermissionQuestion | RecoveryQuestion;

export function questionDialog(screen: Screen, run: Run, question: Question, screenKeys: Binding[]): Dialog {
  const isOpen = (): boolean => run.state.questions.some(({ id }) => id === question.id);
  const answer = (chosen: Answer): void => {
    if (isOpen()) run.send({ type: "answer", question: question.id, answer: chosen });
    else screen.flash("That question was settled in the meantime.", "warning");
  };
  const note = (): string => {
    const others = run.state.questions.length - 1;
    return facts(`waiting ${formatDuration(Date.now() - question.askedAt)}`, others > 0 && `${others} more`);
  };
  const { title, body, keys } =
    question.kind === "permission" ? permission(screen, question, answer) : recovery(question, answer);
  return new Dialog({ title, body, note, keys, screenKeys, ink: "warning", guarded: true });
}

interface Content {
  title: string;
  body: (width: number) => string[];
  keys: Binding[];
}

function permission(screen: Screen, question: PermissionQuestion, answer: (chosen: Answer) => void): Content {
  const { step, action, reason, patterns } = question;

  async function rejectWithNote(): Promise<void> {
    const prompt = { title: `Tell ${step} why`, text: oneLine(action), placeholder: "a note for the agent" };
    const note = await screen.ask(textPrompt({ ...prompt, action: "reject" }));
    if (note !== undefined) answer({ choice: "reject", note: note || undefined });
  }

  const allowed = (): string =>
    `allows ${patterns.map((pattern) => theme.accent(clean(pattern))).join(", ")} for the rest of this run`;
  return {
    title: `${oneLine(step)} asks for permission`,
    body: (width) => [
      "",
      ...wrap(theme.bold(clean(action)), width, "  "),
      "",
      ...wrap(clean(reason), width, theme.muted("Why     ")),
      ...(patterns.length > 0 ? wrap(allowed(), width, theme.muted("Always  ")) : []),
    ],
    keys: [
      { keys: ["o"], label: "once", run: () => answer({ choice: "once" }) },
      { keys: ["a"], label: "always", run: () => answer({ choice: "always" }) },
      { keys: ["r"], label: "reject", run: () => answer({ choice: "reject" }) },
      { keys: ["n"], label: "reject with a note", run: rejectWithNote },
    ],
  };
}

function recovery({ step, files }: RecoveryQuestion, answer: (chosen: Answer) => void): Content {
  return {
    title: `${oneLine(step)} was interrupted`,
    body: (width) => [
      ...wrap(`It left ${plural(files.length, "uncommitted file")}. Either way its work is kept.`, width),
      "",
      ...files.map((file) => `  ${oneLine(file)}`),
    ],
    keys: [
      { keys: ["g", "enter"], label: "go on with the step", run: () => answer({ choice: "continue" }) },
      { keys: ["c"], label: "commit that work and move on", run: () => answer({ choice: "commit" }) },
    ],
  };
}
