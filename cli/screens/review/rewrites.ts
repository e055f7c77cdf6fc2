import { dropStep, rewindRun, type Env } from "../../../core/history.ts";
import { plural, shortCommit, type RunState, type StepState } from "../../../core/protocol/index.ts";
import { finishAloud } from "../../plain/finish.ts";
import { choice, confirmation, textPrompt, type Binding, type Screen } from "../kit/index.ts";

export interface Rewrite {
  state: RunState;
  title: string;
  /** What was done, and how to get the old state back. */
  text: string;
}

const KEPT = "The old state is kept under refs/archer/.";

/** Finish, rewind and drop, where they apply. Their keys are capitals, and each asks first. */
export function rewriteKeys(
  { screen, env, state, step }: { screen: Screen; env: Env; state: RunState; step?: StepState },
  onRewrite: (rewrite: Rewrite) => Promise<void>,
): Binding[] {
  if (state.status === "running" || state.squashed) return [];
  const commits = state.steps.flatMap((each) => each.commits).length;

  async function finish(): Promise<void> {
    const text = `Squashes ${plural(commits, "commit")} on ${state.repository.branch} into one, with your hooks and signing, and writes PR.md. Nothing is pushed. ${KEPT}`;
    const key = await screen.ask(
      choice({ title: "Finish this run?", text, ink: "warning" }, { y: "finish", m: "with my message", n: "no" }),
    );
    const message = key === "m" ? await screen.ask(textPrompt({ title: "Commit message", action: "finish" })) : "";
    if ((key !== "y" && key !== "m") || message === undefined) return;
    const done = await screen.suspend(() => finishAloud(env, state.id, message || undefined));
    const title = `Squashed into ${shortCommit(done.commit)}`;
    await onRewrite({
      state: done.state,
      title,
      text: `The pull request's text is in ${done.pullRequest}\n${done.undo}`,
    });
  }

  async function rewind(name: string): Promise<void> {
    const text = `Takes the branch back to just before ${name}. A resume then redoes it and the steps after it. ${KEPT}`;
    if (!(await screen.ask(confirmation({ title: `Rewind to before ${name}?`, text }, "rewind")))) return;
    const done = await screen.whileBusy("Rewinding…", () => rewindRun(env, state.id, name));
    await onRewrite({ state: done.state, title: `Rewound to before ${name}`, text: done.undo });
  }

  async function drop(name: string): Promise<void> {
    const text = `Takes the commit of ${name} out and keeps the later ones. If they conflict, nothing changes. ${KEPT}`;
    if (!(await screen.ask(confirmation({ title: `Drop ${name}?`, text }, "drop")))) return;
    const done = await screen.whileBusy("Dropping…", () => dropStep(env, state.id, name));
    await onRewrite({ state: done.state, title: `Dropped ${name}`, text: done.undo });
  }

  const keys: Binding[] = [];
  if (state.status === "completed" && commits > 0)
    keys.push({
      keys: ["shift+f"],
      hint: "F",
      label: "finish",
      about: "squash the commits into one and write PR.md",
      run: finish,
    });
  if (step && step.status !== "pending" && step.status !== "dropped")
    keys.push({
      keys: ["shift+r"],
      hint: "R",
      label: "rewind",
      about: "go back to just before this step",
      run: () => rewind(step.name),
    });
  if (step && step.commits.length > 0)
    keys.push({
      keys: ["shift+d"],
      hint: "D",
      label: "drop",
      about: "take this step's commit out",
      run: () => drop(step.name),
    });
  return keys;
}
