import { randomUUID } from "node:crypto";
import {
  commands,
  Disposable,
  TabInputWebview,
  Uri,
  ViewColumn,
  window,
  type ExtensionContext,
  type Webview,
  type WebviewPanel,
} from "vscode";
import { oneLine } from "../core/protocol/index.ts";
import { ACTIONS } from "../webview/actions.ts";
import { withFewFiles, type Page, type Target, type WebviewMessage } from "../webview/messages.ts";
import { showFailure } from "./failures.ts";
import type { ReviewComments } from "./review/comments.ts";
import type { LoadedRun, Runs } from "./runs/runs.ts";
import { joined } from "./text.ts";

const STORAGE_KEY = "panels";

type View = Page["view"];

interface Shown {
  panel: WebviewPanel;
  view: View;
  target: Target;
  /** The report that the page shows. */
  markdown?: string;
}

/** The webviews: a dashboard for each run, and a page for each report or summary. */
export class Panels {
  private readonly shown = new Set<Shown>();
  private readonly listeners: Disposable;

  constructor(
    private readonly context: ExtensionContext,
    private readonly runs: Runs,
    private readonly comments: ReviewComments,
  ) {
    const restorer = (view: View): Disposable =>
      window.registerWebviewPanelSerializer(`archer.${view}`, {
        // It fails for a demo, and for a run that has been pruned since.
        deserializeWebviewPanel: (panel) => this.restore(panel, view).catch(() => panel.dispose()),
      });
    this.listeners = Disposable.from(
      restorer("dashboard"),
      restorer("report"),
      runs.onDidChange((changed) => this.postAll(changed.map(({ id }) => id))),
      comments.onDidChange((id) => this.postAll([id])),
    );
  }

  show(view: View, { id, state }: LoadedRun, step?: string): void {
    const open = [...this.shown].find((at) => at.view === view && at.target.run === id && at.target.step === step);
    if (open) return open.panel.reveal();
    const name = view === "dashboard" ? oneLine(state.title, 30) : step ? `Report: ${step}` : "Summary";
    const [title, target] = [joined(name, id.slice(-4)), { run: id, step }];
    const tabs = window.tabGroups.all
      .flatMap((group) => group.tabs)
      .filter(({ input }) => input instanceof TabInputWebview);
    // A tab from before a reload is handed over only when it is next shown, so this one takes its place.
    void window.tabGroups.close(
      tabs.filter(({ label }) => label === title),
      true,
    );
    const kept = Object.entries(this.targets()).filter(([label]) => tabs.some((tab) => tab.label === label));
    void this.context.workspaceState.update(STORAGE_KEY, { ...Object.fromEntries(kept), [title]: target });
    const panel = window.createWebviewPanel(`archer.${view}`, title, ViewColumn.Active, { enableFindWidget: true });
    this.adopt({ panel, view, target });
  }

  /** The run of the panel that has the focus. */
  activeRun(): string | undefined {
    return [...this.shown].find(({ panel }) => panel.active)?.target.run;
  }

  dispose(): void {
    this.listeners.dispose();
  }

  /** By the tab's title. A page could keep its own state, but one that a diff covers at once never gets to run. */
  private targets(): Record<string, Target> {
    return this.context.workspaceState.get(STORAGE_KEY, {});
  }

  private async restore(panel: WebviewPanel, view: View): Promise<void> {
    const target = this.targets()[panel.title];
    if (!target) return panel.dispose();
    await this.runs.load(target.run);
    this.adopt({ panel, view, target });
  }

  private adopt(shown: Shown): void {
    const { panel } = shown;
    const dist = Uri.joinPath(this.context.extensionUri, "dist");
    panel.iconPath = Uri.joinPath(this.context.extensionUri, "extension/media/icon.png");
    panel.webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [dist] };
    panel.webview.html = htmlFor(panel.webview, dist);
    panel.webview.onDidReceiveMessage((message: WebviewMessage) => this.receive(shown, message));
    panel.onDidDispose(() => this.shown.delete(shown));
    this.shown.add(shown);
  }

  private receive(shown: Shown, message: WebviewMessage): void {
    const { run } = shown.target;
    const live = this.runs.get(run)?.live;
    if (message.type === "ready") this.post(Object.assign(shown, { markdown: undefined })).catch(showFailure);
    else if (message.type !== "action") live?.send(message);
    // A report holds an agent's text, so its page may do nothing but open a file.
    else if (shown.view === "report" ? message.action === "openFile" : Object.hasOwn(ACTIONS, message.action))
      void commands.executeCommand(`archer.${message.action}`, { ...message.target, run });
  }

  /** A hidden panel has no page, and asks for one when it shows again. */
  private postAll(ids: string[]): void {
    for (const shown of this.shown)
      if (shown.panel.visible && ids.includes(shown.target.run)) this.post(shown).catch(showFailure);
  }

  private async post(shown: Shown): Promise<void> {
    const run = this.runs.get(shown.target.run) as LoadedRun | undefined;
    if (!run) return shown.panel.dispose();
    const { id, state, live } = run;
    const page: Page =
      shown.view === "dashboard"
        ? {
            view: "dashboard",
            state: withFewFiles(state),
            live: Boolean(live),
            unsentComments: this.comments.unsent(id).length,
          }
        : await reportPage(run, shown.target.step);
    if (page.view === "report") {
      if (page.markdown === shown.markdown) return;
      shown.markdown = page.markdown;
    }
    if (this.shown.has(shown)) await shown.panel.webview.postMessage(page);
  }
}

async function reportPage({ id, state, engine }: LoadedRun, step: string | undefined): Promise<Page> {
  const { readReport, readSummary } = await import("../core/history.ts");
  const markdown = await (step ? readReport(engine.env, id, step) : readSummary(engine.env, id));
  const title = `${oneLine(state.title)} · ${step ?? "summary"}`;
  return { view: "report", run: id, step, title, markdown: markdown ?? "Nothing has been written yet." };
}

function htmlFor(webview: Webview, dist: Uri): string {
  const nonce = randomUUID();
  const address = (file: string): string => webview.asWebviewUri(Uri.joinPath(dist, file)).toString();
  // The toolkit's controls set inline styles.
  const policy = `default-src 'none'; script-src 'nonce-${nonce}'; style-src ${webview.cspSource} 'unsafe-inline'; font-src ${webview.cspSource}`;
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <link rel="stylesheet" href="${address("webview.css")}">
    <script defer nonce="${nonce}" src="${address("webview.js")}"></script>
  </head>
  <body></body>
</html>`;
}
