import { ProgressLocation, window } from "vscode";
import { Engine } from "../engine.ts";
import { notify } from "../failures.ts";
import type { Host } from "../host.ts";
import { setting } from "../settings.ts";
import { launch } from "./launch.ts";

export async function runDemo(host: Host): Promise<void> {
  const progress = {
    location: ProgressLocation.Notification,
    title: "Preparing the demo",
  };
  const demo = await window.withProgress(progress, async () => {
    const { createDemo } = await import("../../core/index.ts");
    const env = { ...host.engine.env, ARCHER_OPENCODE: setting("openCodePath") || host.engine.env.ARCHER_OPENCODE };
    return createDemo({ env, onNotice: (text) => notify("Information", text, {}) });
  });
  // The model stays, so that the demo can be resumed and asked for changes like any run.
  host.context.subscriptions.push({ dispose: () => void demo.close() });
  const { directory, prd, env } = demo;
  await launch(host, new Engine(env), (archer) => archer.start({ directory, prd, options: {}, interactive: true }));
}
