import type { ExtensionContext } from "vscode";
import type { Target } from "../webview/messages.ts";
import type { Engine } from "./engine.ts";
import type { Log } from "./log.ts";
import type { Panels } from "./panels.ts";
import type { ReviewComments } from "./review/comments.ts";
import type { LoadedRun, Runs } from "./runs/runs.ts";

/** What the commands work with. */
export interface Host {
  context: ExtensionContext;
  engine: Engine;
  log: Log;
  runs: Runs;
  comments: ReviewComments;
  panels: Panels;
}

/** A target whose run has been looked up. */
export type Subject = Omit<Target, "run"> & { run: LoadedRun };
