import "@vscode/codicons/dist/codicon.css";
import "./base.css";
import { render } from "preact";
import { Dashboard } from "./dashboard/dashboard.tsx";
import { host } from "./host.ts";
import type { Page } from "./messages.ts";
import { Report } from "./report.tsx";

window.addEventListener("message", ({ data: page }: MessageEvent<Page>) => {
  render(page.view === "report" ? <Report {...page} /> : <Dashboard {...page} />, document.body);
});
host.postMessage({ type: "ready" });
