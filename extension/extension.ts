import type { ExtensionContext } from "vscode";
import { registerCommands } from "./commands.ts";
import { activateConfigSupport } from "./config/index.ts";
import { Engine, hostEnv } from "./engine.ts";
import type { Host } from "./host.ts";
import { Log } from "./log.ts";
import { announceRuns } from "./notifications.ts";
import { Panels } from "./panels.ts";
import { trackActiveReview } from "./review/active-review.ts";
import { ReviewComments } from "./review/comments.ts";
import { showFindingThreads } from "./review/finding-threads.ts";
import { showProblems } from "./review/problems.ts";
import { serveRevisions } from "./review/revisions.ts";
import { Runs } from "./runs/runs.ts";
import { rememberLiveRuns } from "./start/after-reload.ts";
import { showStatus } from "./status-bar.ts";
import { showTrees } from "./tree/views.ts";
import { guardUnsavedFiles } from "./unsaved.ts";

/** Only registers. The history and the core are bundles of their own, which load on first use. */
export function activate(context: ExtensionContext): void {
  const engine = new Engine(hostEnv());
  const log = new Log();
  const runs = new Runs(engine, log);
  const comments = new ReviewComments(runs, context.workspaceState);
  const panels = new Panels(context, runs, comments);
  const host: Host = { context, engine, log, runs, comments, panels };
  context.subscriptions.push(
    log,
    runs,
    comments,
    panels,
    registerCommands(host),
    showTrees(runs),
    showStatus(runs),
    announceRuns(host),
    serveRevisions(runs),
    trackActiveReview(runs),
    showProblems(runs),
    showFindingThreads(runs),
    guardUnsavedFiles(runs),
    rememberLiveRuns(host),
  );
  activateConfigSupport(context, {
    env: engine.env,
    models: (directory) => engine.use((archer) => archer.models(directory)),
  });
}

export function deactivate(): Promise<void> {
  return Engine.shutDown();
}
