import type { VNode } from "preact";
import {
  formatTokens,
  oneLine,
  plural,
  printable,
  shortCommit,
  totalTokens,
  type RunState,
  type StepCommit,
  type StepState,
  type Todo,
} from "../../core/protocol/index.ts";
import { stepActions } from "../actions.ts";
import type { Look } from "../looks.ts";
import { MOST_FILES_SHOWN, type Target } from "../messages.ts";
import { Buttons, Icon, Link } from "../parts.tsx";

const TODO_LOOKS: Record<Todo["status"], Look> = {
  pending: { icon: "circle-outline", tone: "muted" },
  active: { icon: "arrow-right", tone: "plain" },
  done: { icon: "check", tone: "good" },
  cancelled: { icon: "close", tone: "muted" },
};

export function StepDetails({ state, step, live }: { state: RunState; step: StepState; live: boolean }): VNode {
  const target = { run: state.id, step: step.name };
  return (
    <div class="details">
      <p class="muted">{facts(step).join(" · ")}</p>
      {step.problem && <p class="bad lines">{printable(step.problem.message)}</p>}
      <ul aria-label="To-do list">
        {step.todos.map(({ text, status }, index) => (
          <li key={index} class="row" title={status}>
            <Icon {...TODO_LOOKS[status]} /> {oneLine(text)}
          </li>
        ))}
      </ul>
      {step.commits.map((commit) => (
        <Commit key={commit.id} commit={commit} target={target} />
      ))}
      <ul aria-label="Files not yet committed">
        {step.written.slice(0, MOST_FILES_SHOWN).map((file) => (
          <li key={file} class="row">
            <Icon icon="edit" tone="muted" />
            <Link action="openFile" target={{ ...target, file }}>
              {oneLine(file)}
            </Link>
          </li>
        ))}
        <More count={step.written.length} />
      </ul>
      <Buttons actions={stepActions(state, step, live)} target={target} />
    </div>
  );
}

function facts({ plan, model, usage, attempt }: StepState): string[] {
  if (plan.kind === "gate") return ["The run waits here for your review."];
  const used = [plural(usage.turns, "turn"), `${formatTokens(totalTokens(usage))} tokens`];
  return [plan.agent, model ?? plan.model, ...(attempt > 1 ? [`attempt ${attempt}`] : []), ...(attempt ? used : [])];
}

function Commit({ commit, target }: { commit: StepCommit; target: Target }): VNode {
  return (
    <ul aria-label={`Commit ${shortCommit(commit.id)}`}>
      <li class="row">
        <Icon icon="git-commit" tone="muted" /> {oneLine(commit.subject)}
        <span class="muted">{shortCommit(commit.id)}</span>
      </li>
      {commit.files.slice(0, MOST_FILES_SHOWN).map(({ path, status, binary, additions, deletions }) => (
        <li key={path} class="row" title={status}>
          <Icon icon={`diff-${status === "deleted" ? "removed" : status}`} tone="muted" />
          <Link action="openFileChange" target={{ ...target, commit: commit.id, file: path }}>
            {oneLine(path)}
          </Link>
          <span class="muted">{binary ? "binary" : `+${additions} −${deletions}`}</span>
        </li>
      ))}
      <More count={commit.files.length} />
    </ul>
  );
}

function More({ count }: { count: number }): VNode | null {
  return count > MOST_FILES_SHOWN ? <li class="row muted">and more</li> : null;
}
