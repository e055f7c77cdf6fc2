import { commands, window } from "vscode";
import { plural, questionTitle, type GateAnswer, type GateQuestion, type RunState } from "../../core/protocol/index.ts";
import { ACTIONS, questionActions } from "../../webview/actions.ts";
import { answer, questionOf } from "../answers.ts";
import { showFailure } from "../failures.ts";
import type { Host, Subject } from "../host.ts";
import { askToSave, unsavedIn } from "../unsaved.ts";

export function gateOf(state: RunState | undefined): GateQuestion | undefined {
  return state?.questions.find((question) => question.kind === "gate");
}

/** False when the user calls it off, or when the gate has closed in the meantime. */
export async function answerGate(subject: Subject, gate: GateQuestion, reply: GateAnswer): Promise<boolean> {
  const why = "What you have changed on disk is committed as your review.";
  if (!(await askToSave(unsavedIn(subject.run.state.repository.directory), why))) return false;
  return answer({ ...subject, question: gate.id }, "gate", reply);
}

export async function approve(subject: Subject, { comments }: Host): Promise<void> {
  const gate = questionOf(subject, "gate");
  if (!gate) return;
  const unsent = comments.unsent(subject.run.id).length;
  if (unsent > 0) {
    const detail = "If you approve, they are kept, and you can send them when the run has ended.";
    const question = `You have ${plural(unsent, "comment")} that the agent has not seen.`;
    const choice = await window.showWarningMessage(question, { modal: true, detail }, "Request Changes", "Approve");
    if (choice === "Request Changes") await commands.executeCommand("archer.requestChanges", { run: subject.run.id });
    if (choice !== "Approve") return;
  }
  await answerGate(subject, gate, { choice: "approve" });
}

export function startApp({ run }: Subject): void {
  run.live?.send({ type: "startApp" });
}

export function takeOver(subject: Subject): void {
  const { live, engine } = subject.run;
  const gate = questionOf(subject, "gate");
  if (!gate || !live) return;
  live.send({ type: "holdApp" });
  engine
    .use(async (archer) => {
      const terminal = engine.openTerminal(await archer.takeOverInterface(live.state, gate));
      // Once the gate is answered, the session is the run's again.
      const unsubscribe = live.subscribe((_, { questions }) => questions.includes(gate) || void terminal.stop());
      await terminal.exited;
      unsubscribe();
    })
    .catch(showFailure);
}

export async function pickReviewAction(subject: Subject): Promise<void> {
  const gate = questionOf(subject, "gate");
  if (!gate) return;
  const { state } = subject.run;
  const items = questionActions(state, gate, true).map((action) => ({
    action,
    label: `$(${ACTIONS[action].icon}) ${ACTIONS[action].label}`,
  }));
  const picked = await window.showQuickPick(items, { placeHolder: questionTitle(gate) });
  if (picked) await commands.executeCommand(`archer.${picked.action}`, { run: state.id, question: gate.id });
}
