import { commands } from "vscode";
import { formatCost, isResumable, type Problem, type RunOptions } from "../../core/protocol/index.ts";
import { command, showFailure } from "../failures.ts";
import type { Host, Subject } from "../host.ts";
import type { LoadedRun } from "../runs/runs.ts";
import { askToSave, unsavedIn } from "../unsaved.ts";
import { offerCure, type Cures } from "./cures.ts";
import { askNumber, askModel } from "./inputs.ts";
import { launch } from "./launch.ts";
import { pickOptions, type Choices } from "./options-picker.ts";

export async function resumeRun(host: Host, run: LoadedRun, { prd, ...chosen }: Choices): Promise<void> {
  const { id, engine, state } = run;
  // The button of a notification can outlive what it was offered for.
  if (!isResumable(state)) return host.panels.show("dashboard", run);
  // The notification of its failure would stay on the screen.
  if (state.problem) void commands.executeCommand("notifications.hideToasts");
  engine.warmUp(state.repository.directory);
  if (!(await askToSave(unsavedIn(state.repository.directory), "The agents see only what is on disk."))) return;
  await launch(host, engine, (archer, cures) =>
    archer.resume(id, { prd, options: { ...chosen, ...cures }, interactive: true }),
  );
}

export function resume({ run }: Subject, host: Host): Promise<void> {
  return resumeRun(host, run, {});
}

export async function resumeWith({ run }: Subject, host: Host): Promise<void> {
  const { engine, state } = run;
  const { maxCost, verify } = state.plan.settings;
  const chosen = await pickOptions("resume", { mode: state.mode, maxCost, verify }, engine, state.repository.directory);
  if (chosen) await resumeRun(host, run, chosen);
}

/** Shows why a run stopped, with the ways to go on. */
export function mend({ run }: Subject, host: Host): void {
  const { problem } = run.state;
  if (!problem) return;
  offerCure(run.engine, problem, waysOn(run, problem))
    .then((cure) => cure && resumeRun(host, run, cure))
    .catch(showFailure);
}

function waysOn({ id, engine, state }: LoadedRun, { code, files = [] }: Problem): Cures {
  const again = { Resume: (): RunOptions => ({}) };
  switch (code) {
    case "secret":
      return {
        "Open File": command("archer.openFile", { run: id, file: files[0] }),
        ...again,
        "Not a Secret": () => ({ acceptSecrets: files }),
      };
    case "hook":
      return { ...again, "Resume Without the Hook": () => ({ verify: false }) };
    case "budget":
      return {
        "Raise the Budget": async () => {
          const prompt = `The new budget in dollars. The run has cost ${formatCost(state.usage.cost)}.`;
          const maxCost = await askNumber("Dollars", prompt, { above: state.usage.cost });
          return maxCost ? { maxCost } : undefined;
        },
      };
    case "model":
    case "timeout":
    case "no-login":
      return {
        ...again,
        "Use Another Model": async () => {
          const models = engine.use((archer) => archer.models(state.repository.directory));
          const model = await askModel(models, "Select the model for the remaining steps");
          return model ? { model } : undefined;
        },
      };
    default:
      return again;
  }
}
