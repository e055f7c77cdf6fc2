import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import {
  findStep,
  listSome,
  oneLine,
  OUTCOME_LABELS,
  outcomeOf,
  plural,
  printable,
  questionTitle,
  shortCommit,
  verdictOf,
  type PermissionQuestion,
  type Question,
  type RunState,
} from "../../core/protocol/index.ts";
import { questionActions, verdictActions } from "../actions.ts";
import { Button, TextField } from "../controls.tsx";
import { inEditorWords } from "../cures.ts";
import { host } from "../host.ts";
import { QUESTION_LOOKS, statusLook, type Look } from "../looks.ts";
import type { DashboardPage } from "../messages.ts";
import { Buttons, Icon } from "../parts.tsx";

export function QuestionCard(props: DashboardPage & { question: Question }): VNode {
  const { state, live, question } = props;
  const actions = questionActions(state, question, live);
  const target = { run: state.id, question: question.id };
  return (
    <Card look={QUESTION_LOOKS[question.kind]} title={questionTitle(question)}>
      <QuestionText {...props} />
      {live ? (
        <Buttons actions={actions.filter((action) => action !== "reject")} target={target} primary={actions[0]}>
          {question.kind === "permission" && <Rejection question={question} />}
        </Buttons>
      ) : (
        <p class="muted">Answer it where the run was started.</p>
      )}
    </Card>
  );
}

function QuestionText({ state, question, unsentComments }: DashboardPage & { question: Question }): VNode {
  if (question.kind === "recovery") return <p>{printable(listSome(question.files))}</p>;
  if (question.kind === "gate") {
    const summary = findStep(state, question.reviewedStep ?? "")?.summary;
    return (
      <>
        {summary && <p>{`${question.reviewedStep}: ${oneLine(summary)}`}</p>}
        <p class="muted">
          {unsentComments > 0
            ? `Request Changes sends your ${plural(unsentComments, "comment")}.`
            : "Comment on lines in the diff, or edit files by hand. Your edits are committed when you answer."}
          {state.app !== "stopped" && ` The app is ${state.app}.`}
        </p>
      </>
    );
  }
  return (
    <>
      <pre>{printable(question.action)}</pre>
      <p class="muted">Reason: {printable(question.reason)}</p>
      {question.patterns.length > 0 && (
        <p class="muted">
          Always Allow covers <code>{printable(question.patterns.join(", "))}</code> for the rest of this run.
        </p>
      )}
    </>
  );
}

function Rejection({ question }: { question: PermissionQuestion }): VNode {
  const [note, setNote] = useState("");
  const answer = { choice: "reject", note: note.trim() || undefined } as const;
  return (
    <>
      <Button
        appearance="secondary"
        label="Reject"
        onClick={() => host.postMessage({ type: "answer", question: question.id, answer })}
      >
        Reject
      </Button>
      <TextField label="Why not? (optional)" onInput={setNote} />
    </>
  );
}

/** The verdict with its reasons, or why the run stopped. */
export function Ending({ state }: { state: RunState }): VNode | null {
  const { problem, squashed } = state;
  const outcome = outcomeOf(state);
  const verdict = verdictOf(state);
  if (!verdict && !problem) return null;
  const cure = problem?.cure && inEditorWords(problem.cure);
  const reasons = verdict ? [...verdict.problems, ...verdict.doubts] : [];
  return (
    <Card look={statusLook(outcome)} title={OUTCOME_LABELS[outcome]}>
      {verdict?.kind === "done" && <p>The checks pass, no serious finding is open, and no criterion is unmet.</p>}
      {reasons.length > 0 && (
        <ul class="reasons">
          {reasons.map((reason) => (
            <li key={reason}>{withCode(printable(reason))}</li>
          ))}
        </ul>
      )}
      {squashed && <p class="muted">Finished as commit {shortCommit(squashed)}.</p>}
      {problem && <p class="lines">{printable(problem.message)}</p>}
      {cure && <p class="muted lines">{withCode(printable(cure))}</p>}
      <Buttons actions={verdictActions(state)} target={{ run: state.id }} primary="fixFinding" />
    </Card>
  );
}

function withCode(text: string): ComponentChildren {
  return text.split(/`([^`]+)`/).map((piece, index) => (index % 2 ? <code>{piece}</code> : piece));
}

function Card({ look, title, children }: { look: Look; title: string; children: ComponentChildren }): VNode {
  return (
    <section class={`card card-${look.tone}`} aria-label={title}>
      <Icon {...look} />
      <div>
        <h3>{title}</h3>
        {children}
      </div>
    </section>
  );
}
