import { window } from "vscode";
import { ArcherError, findingLabel, plural, verdictOf, type ChangeRequest } from "../../core/protocol/index.ts";
import type { Host, Subject } from "../host.ts";
import { launch } from "../start/launch.ts";
import { forNotification } from "../text.ts";
import { askToSave, unsavedIn } from "../unsaved.ts";
import { answerGate, gateOf } from "./gate.ts";

function required(what: string): (text: string) => string | undefined {
  return (text) => (text.trim() ? undefined : what);
}

/** False when it did not start. */
async function followUp({ run }: Subject, host: Host, request: ChangeRequest): Promise<boolean> {
  if (!(await askToSave(unsavedIn(run.state.repository.directory), "The agent sees only what is on disk.")))
    return false;
  return Boolean(await launch(host, run.engine, (archer) => archer.requestChanges(run.id, request)));
}

/** At a gate the reviewed step gets the comments. After the run, a follow-up step does. */
export async function requestChanges(subject: Subject, host: Host): Promise<void> {
  const { id, state } = subject.run;
  const gate = gateOf(subject.run.live?.state);
  if (!gate && state.status !== "completed")
    throw new ArcherError("usage", "Changes can be requested at a review, or when the run has ended.", {
      cure: "Your comments are kept until then.",
    });
  const count = host.comments.unsent(id).length;
  const notes = await window.showInputBox({
    title: "Request Changes",
    prompt:
      count > 0 ? `Sends ${plural(count, "line comment")} to the agent.` : "You can also comment on lines in the diff.",
    placeHolder: count > 0 ? "Anything to add? (optional)" : "What should the agent change?",
    validateInput: count > 0 ? undefined : required("Say what should change."),
    ignoreFocusOut: true,
  });
  if (notes === undefined) return;
  const request = { notes: notes.trim(), comments: host.comments.unsent(id) };
  const isSent = await (gate
    ? answerGate(subject, gate, { choice: "changes", ...request })
    : followUp(subject, host, request));
  if (isSent) host.comments.clear(id);
}

/** Without a finding, everything that the verdict holds against the run. */
export async function fixFinding(subject: Subject, host: Host): Promise<void> {
  const { state } = subject.run;
  const finding = state.proof.findings.find(({ id }) => id === subject.finding);
  const wrongs = finding ? [`Open finding ${findingLabel(finding)}`] : (verdictOf(state)?.problems ?? []);
  if (wrongs.length === 0) return;
  const notes = `Fix this, and say in your report's block what is now fixed or met:\n${wrongs.map((wrong) => `- ${wrong}`).join("\n")}`;
  await followUp(subject, host, { notes, comments: [] });
}

export async function dismissFinding({ run, finding: id }: Subject, { runs }: Host): Promise<void> {
  const finding = run.state.proof.findings.find((candidate) => candidate.id === id);
  if (!finding) return;
  const typed = await window.showInputBox({
    title: "Dismiss Finding",
    prompt: forNotification(findingLabel(finding)),
    placeHolder: "Why is it not a problem?",
    validateInput: required("The reason goes into the summary."),
    ignoreFocusOut: true,
  });
  const reason = typed?.trim();
  if (!reason) return;
  if (run.live) return run.live.send({ type: "dismissFinding", finding: finding.id, reason });
  const history = await import("../../core/history.ts");
  runs.update(run, await history.dismissFinding(run.engine.env, run.id, finding.id, reason));
}
