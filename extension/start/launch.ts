import { commands, ProgressLocation, window } from "vscode";
import type { Archer, Run } from "../../core/index.ts";
import { problemOf, type Problem, type RunOptions } from "../../core/protocol/index.ts";
import type { Engine } from "../engine.ts";
import type { Host } from "../host.ts";
import type { LoadedRun } from "../runs/runs.ts";
import { setting } from "../settings.ts";
import { offerCure, type Cures } from "./cures.ts";

const HEAD_START_MS = 100;

/** Starts or resumes a run. Where the core refuses, it offers the cure and tries again with it. */
export async function launch(
  host: Host,
  engine: Engine,
  begin: (archer: Archer, cures: RunOptions) => Promise<Run>,
  moreCures?: (problem: Problem) => Cures,
): Promise<LoadedRun | undefined> {
  for (let cures: RunOptions = {}; ;) {
    try {
      const run = await window.withProgress({ location: ProgressLocation.Window, title: "Archer: starting" }, () =>
        engine.use(async (archer) => host.runs.attach(engine, await begin(archer, cures))),
      );
      if (setting("openDashboardOnStart")) showDashboardSoon(host, run);
      return run;
    } catch (error) {
      const problem = problemOf(error);
      host.log.write(problem.message);
      const cure = await offerCure(engine, problem, moreCures?.(problem));
      if (!cure) return undefined;
      cures = { ...cures, ...cure };
    }
  }
}

/** Loading a webview takes the processor from the first prompt, which therefore goes first. */
function showDashboardSoon({ panels }: Host, run: LoadedRun): void {
  const timer = setTimeout(show, HEAD_START_MS);
  // Before a gate opens its diff, which belongs on top.
  const unsubscribe = run.live!.subscribe(({ type }) => type === "question.asked" && show());
  function show(): void {
    clearTimeout(timer);
    unsubscribe();
    panels.show("dashboard", run);
    void commands.executeCommand("archer.runs.focus", { preserveFocus: true });
  }
}
