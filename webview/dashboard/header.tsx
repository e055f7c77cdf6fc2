import type { ComponentChildren, VNode } from "preact";
import {
  elapsed,
  formatCost,
  formatDuration,
  formatTokens,
  isResumable,
  isSettled,
  MODE_LABELS,
  oneLine,
  OUTCOME_LABELS,
  outcomeOf,
  totalTokens,
} from "../../core/protocol/index.ts";
import { isInWorktree, runActions } from "../actions.ts";
import { Button } from "../controls.tsx";
import { act } from "../host.ts";
import { statusLook } from "../looks.ts";
import type { DashboardPage } from "../messages.ts";
import { Buttons, Icon } from "../parts.tsx";

export function Header({ state, live, now }: DashboardPage & { now: number }): VNode {
  const { id, title, plan, repository, steps, usage, questions } = state;
  const outcome = outcomeOf(state);
  const isWaiting = questions.length > 0;
  const mode = MODE_LABELS[state.mode];
  const { maxCost } = plan.settings;
  return (
    <header>
      <div class="heading">
        <div>
          <h1>{oneLine(title)}</h1>
          <p class="muted">
            {plan.pipeline} pipeline on {oneLine(repository.branch)}
            {isInWorktree(state) && " in a worktree"} · {id}
            {state.status === "running" && !live && " · driven by another window or a terminal"}
          </p>
        </div>
        <Buttons
          actions={runActions(state, live).filter((action) => action !== "setMode")}
          target={{ run: id }}
          primary={outcome === "needs-attention" ? undefined : isResumable(state) ? "resume" : "finish"}
        />
      </div>
      <dl class="figures">
        <Figure name="Status">
          <Icon {...statusLook(outcome, isWaiting)} /> {isWaiting ? "Needs you" : OUTCOME_LABELS[outcome]}
        </Figure>
        <Figure name="Steps">
          {steps.filter(isSettled).length} <span class="muted">of {steps.length}</span>
        </Figure>
        <Figure name="Time">{formatDuration(elapsed(state.clock, now))}</Figure>
        <Figure name="Cost">
          {formatCost(usage.cost)} {maxCost !== undefined && <span class="muted">of {formatCost(maxCost)}</span>}
        </Figure>
        <Figure name="Tokens">{formatTokens(totalTokens(usage))}</Figure>
        <Figure name="Permissions">
          {/* No dropdown, whose arrow keys would pass through auto-accept and so allow what is being asked. */}
          {live ? (
            <Button
              appearance="secondary"
              label={`Permission mode: ${mode}`}
              onClick={() => act("setMode", { run: id })}
            >
              {mode}&nbsp;
              <Icon icon="chevron-down" />
            </Button>
          ) : (
            mode
          )}
        </Figure>
      </dl>
      <div class="progress" aria-hidden="true">
        {steps.map(({ name, status }) => (
          <span key={name} title={name} class={questions.some(({ step }) => step === name) ? "waiting" : status} />
        ))}
      </div>
    </header>
  );
}

function Figure({ name, children }: { name: string; children: ComponentChildren }): VNode {
  return (
    <div>
      <dt>{name}</dt>
      <dd>{children}</dd>
    </div>
  );
}
