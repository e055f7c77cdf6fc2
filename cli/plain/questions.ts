import type { Archer, Env, Run } from "../../core/index.ts";
import {
  listSome,
  MODE_LABELS,
  type Answer,
  type PermissionQuestion,
  type Question,
  type RecoveryQuestion,
} from "../../core/protocol/index.ts";
import { holdingAsides } from "./aside.ts";
import { BELL, whileOpen, withPrompter, type Prompter } from "./ask.ts";
import { holdGate } from "./gate.ts";
import { paint, print } from "./output.ts";

/** Resolves when the question is answered or withdrawn. */
export async function askQuestion(archer: Archer, run: Run, question: Question, env: Env): Promise<void> {
  if (question.kind === "gate") return holdGate(archer, run, question, env);
  const signal = whileOpen(run, question);
  const ask = (prompter: Prompter): Promise<Answer | undefined> =>
    question.kind === "permission" ? askPermission(prompter, run, question) : askRecovery(prompter, question);
  // Parallel steps go on while one asks. Their lines wait, so that the question stays in sight.
  const answer = await holdingAsides(() => withPrompter(signal, ask));
  if (answer) run.send({ type: "answer", question: question.id, answer });
}

async function askPermission(
  prompter: Prompter,
  run: Run,
  { step, action, reason, patterns }: PermissionQuestion,
): Promise<Answer | undefined> {
  print(
    "",
    `${BELL}${paint("warning", `${step} asks for permission`)}`,
    paint("strong", action.replaceAll(/^/gm, "  ")),
    `${paint("muted", "Why    ")} ${paint("plain", reason)}`,
    ...(patterns.length > 0 ? [paint("muted", `Always  allows ${patterns.join(", ")} for the rest of this run`)] : []),
    paint("muted", "Reject  takes a note for the agent: r use the test database"),
    paint("muted", `Mode    ${MODE_LABELS[run.state.mode]}; type yolo, smart or off to change it`),
  );
  for (;;) {
    const choice = await prompter.choose("approve? [o]nce, [a]lways, [r]eject >", ["once", "always", "reject"], {
      speltOut: ["yolo", "smart", "off"],
      withText: "reject",
    });
    if (!choice || choice.word === "reject") return { choice: "reject", note: choice?.rest };
    if (choice.word === "once" || choice.word === "always") return { choice: choice.word };
    run.send({ type: "setMode", mode: choice.word === "yolo" ? "auto" : choice.word });
    if (choice.word === "yolo") return undefined;
    print(paint("muted", `The mode is ${choice.word} from the next question on.`));
  }
}

async function askRecovery(prompter: Prompter, { step, files }: RecoveryQuestion): Promise<Answer> {
  print(`${BELL}${paint("warning", `${step} was interrupted, and its work is uncommitted: ${listSome(files)}`)}`);
  const choice = await prompter.choose("[g]o on with the step, or [c]ommit that work and move on? >", ["go", "commit"]);
  return { choice: choice?.word === "commit" ? "commit" : "continue" };
}
