import type { VNode } from "preact";
import { useState } from "preact/hooks";
import {
  activityLabel,
  elapsed,
  formatCost,
  formatDuration,
  oneLine,
  type RunState,
  type StepState,
} from "../../core/protocol/index.ts";
import { statusLook } from "../looks.ts";
import type { DashboardPage } from "../messages.ts";
import { Icon, Section } from "../parts.tsx";
import { StepDetails } from "./step-details.tsx";

export function Steps({ state, live, now }: DashboardPage & { now: number }): VNode {
  // What is at work or went wrong is open, until the user says otherwise.
  const [toggled, setToggled] = useState<Record<string, boolean>>({});
  return (
    <Section title="Steps">
      <ol class="steps">
        {state.steps.map((step) => {
          const isActive = step.status === "failed" || (step.status === "running" && step.plan.kind === "agent");
          const isOpen = toggled[step.name] ?? isActive;
          const isWaiting = state.questions.some((question) => question.step === step.name);
          return (
            <li key={step.name}>
              <button
                class="step"
                aria-expanded={isOpen}
                onClick={() => setToggled({ ...toggled, [step.name]: !isOpen })}
              >
                <Icon icon={isOpen ? "chevron-down" : "chevron-right"} tone="muted" />
                <Icon {...statusLook(step.status, isWaiting)} />
                <span class={step.status === "pending" ? "name muted" : "name"}>{step.name}</span>
                <span class="muted clipped">{stepLine(state, step, now)}</span>
                <span class="number">{step.startedAt && formatDuration(elapsed(step.clock, now))}</span>
                <span class="number">{step.usage.turns > 0 && formatCost(step.usage.cost)}</span>
              </button>
              {isOpen && <StepDetails state={state} step={step} live={live} />}
            </li>
          );
        })}
      </ol>
    </Section>
  );
}

function stepLine(state: RunState, step: StepState, now: number): string {
  if (step.status === "running") return activityLabel(step, state.questions, now);
  if (step.status === "pending") return step.plan.kind === "agent" && step.plan.group !== undefined ? "parallel" : "";
  if (step.status === "done") return oneLine(step.summary ?? step.status);
  return step.status === "skipped" ? `skipped: ${oneLine(step.summary ?? "")}` : step.status;
}
