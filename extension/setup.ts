import { setTimeout as sleep } from "node:timers/promises";
import { commands, ConfigurationTarget, env, ProgressLocation, Uri, window, workspace } from "vscode";
import { inEditorWords } from "../webview/cures.ts";
import { command, notify } from "./failures.ts";
import { anyFolder } from "./folders.ts";
import type { Host } from "./host.ts";
import { setting } from "./settings.ts";
import { suggestCommand } from "./terminals.ts";
import { withoutIcons } from "./text.ts";

const WALKTHROUGHS_READ_MS = 400;

export async function getStarted({ context }: Host): Promise<void> {
  const open = command("workbench.action.openWalkthrough", `${context.extension.id}#start`);
  // The editor reads the extensions' walkthroughs when its Welcome page first opens, too late to show one at once.
  await open();
  await sleep(WALKTHROUGHS_READ_MS);
  await open();
}

export async function installOpenCode(): Promise<void> {
  // OpenCode comes as a download on Windows.
  if (process.platform === "win32") await env.openExternal(Uri.parse("https://opencode.ai/docs"));
  else suggestCommand("Install OpenCode", "curl -fsSL https://opencode.ai/v2/install | bash");
}

export async function findOpenCode({ engine }: Host): Promise<void> {
  const { path, version } = await engine.use((archer) => archer.installation());
  await commands.executeCommand("setContext", "archer.openCodeFound", true);
  notify("Information", `Found OpenCode ${version} at ${path}.`, { "Log In": command("archer.logIn") });
}

export async function setOpenCodePath(host: Host): Promise<void> {
  const path = await window.showInputBox({
    title: "OpenCode Path",
    value: setting("openCodePath"),
    placeHolder: "The OpenCode program. Leave it empty to have Archer look for it.",
    ignoreFocusOut: true,
  });
  if (path === undefined) return;
  await workspace
    .getConfiguration("archer")
    .update("openCodePath", path.trim() || undefined, ConfigurationTarget.Global);
  await findOpenCode(host);
}

export async function logIn({ engine }: Host): Promise<void> {
  const { path, version } = await engine.use((archer) => archer.installation());
  // 2.x would start its background service, which stays, and which takes up the unfinished sessions of Archer's runs.
  const args = ["auth", "login", ...(version.startsWith("2.") ? ["--standalone"] : [])];
  const launch = { title: "OpenCode login", file: path, args, cwd: anyFolder(), env: {} };
  void engine.openTerminal(launch).exited.then(() => engine.closeIfIdle());
}

export async function checkSetup({ engine, log }: Host): Promise<void> {
  const results = await window.withProgress({ location: ProgressLocation.Window, title: "Checking the setup" }, () =>
    engine.use((archer) => archer.doctor(anyFolder())),
  );
  for (const { topic, ok, detail, cure = "" } of results)
    log.write(`${topic}: ${ok ? "ok" : "not ok"}, ${detail} ${cure}`);
  const items = results.map(({ topic, ok, detail, cure }) => ({
    label: `$(${ok ? "pass" : "error"}) ${topic}`,
    description: withoutIcons(detail),
    detail: cure && withoutIcons(inEditorWords(cure)),
  }));
  const placeHolder = results.every(({ ok }) => ok) ? "Archer is ready" : "Something needs mending";
  if (await window.showQuickPick(items, { title: "Check Setup", placeHolder })) log.show();
}
