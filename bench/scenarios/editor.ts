import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { listRuns, runFolder } from "../../core/history.ts";
import type { RunEvent } from "../../core/protocol/index.ts";
import type { Sandbox } from "../../test/support/open-sandbox.ts";
import { installExtension } from "../../test/vscode/support/code-server.ts";
import { openEditor, type Editor } from "../../test/vscode/support/editor.ts";
import type { Scenario, Trial } from "../scenario.ts";
import { openWorkload, timeFloor } from "../workload.ts";

const EVENTS = 100_000;
const BURSTS = 100;

let installed: Promise<void> | undefined;

async function inEditor(
  trial: (editor: Editor, box: Sandbox) => Omit<Trial, "close">,
  opencode: 1 | 2 = 2,
): Promise<Trial> {
  await (installed ??= installExtension());
  const box = await openWorkload({ opencode });
  const config = "defaults: { model: scripted/step }\npipelines: { one: { steps: [implementer] } }\n";
  box.write(join(box.home, ".archer/config.yaml"), config);
  const editor = await openEditor({ folder: box.repo, env: box.env });
  return { ...trial(editor, box), close: () => editor.close().finally(box.remove) };
}

/** The editor's own figure: loading the code, and the call to `activate`. */
async function activationTime(editor: Editor): Promise<number> {
  await editor.reload();
  await editor.command("Developer: Show Running Extensions");
  const row = editor.page.locator(".runtime-extensions-editor .monaco-list-row", { hasText: "Archer" });
  return Number(/(\d+)ms/.exec(await row.locator(".activation-time", { hasText: "ms" }).innerText())![1]);
}

let serial = 0;

async function timeFirstRequest(editor: Editor, box: Sandbox): Promise<number> {
  const title = `Greeting ${++serial}`;
  box.git("reset", "--quiet", "--hard", "main");
  await editor.command("Archer: Run PRD");
  await editor.type("Describe the feature", title);
  await editor.type("Select a pipeline", "one");
  await editor.asked("Press Enter to run");
  // About the least that a person takes to read the steps. The server warms up meanwhile.
  await sleep(3000);
  box.model.requests.length = 0;
  const confirmed = performance.now();
  await editor.page.keyboard.press("Enter");
  // Watching the window would take processor time from what is measured.
  while (box.model.requests.length === 0 && performance.now() - confirmed < 30_000) await sleep(50);
  await editor.row(title).getByText("Unverified").waitFor();
  return box.model.requests[0]!.at - confirmed;
}

async function timeFloorRequest(box: Sandbox, opencode: 1 | 2): Promise<number> {
  const started = performance.now();
  await timeFloor(box, opencode);
  return box.model.requests[0]!.at - started;
}

/** The events go into the journal of a live run that the window follows, since OpenCode cannot make them this fast. */
async function longestStall(editor: Editor, box: Sandbox): Promise<number> {
  const title = `Flood ${++serial}`;
  box.model.scripts.step = [{ hang: true }];
  await editor.command("Archer: Focus on Runs View");
  const cli = box.archer([title, "--pipeline", "one"]);
  try {
    await editor.pressOnRow(title, "Show Dashboard");
    const feed = editor.webview().getByRole("log");
    await feed.getByText("working with").waitFor();
    const journal = join(runFolder(box.env, listRuns(box.env).runs[0]!.id), "events.jsonl");
    const frames = await editor.page.evaluateHandle(watchFrames);
    for (let burst = 0; burst < BURSTS; burst++) {
      const size = EVENTS / BURSTS;
      appendFileSync(
        journal,
        Array.from({ length: size }, (_, n) => `${JSON.stringify(eventNumber(burst * size + n + 1))}\n`).join(""),
      );
      await sleep(50);
    }
    await feed.getByText(`file${EVENTS}.ts`).waitFor();
    return await frames.evaluate((watch) => watch.stop());
  } finally {
    cli.kill("SIGINT");
    await cli;
  }
}

function eventNumber(n: number): RunEvent {
  const common = { step: "implementer", at: Date.now() };
  const usage = { cost: 0.001, inputTokens: 100, cachedTokens: 0, outputTokens: 10, turns: 1 };
  if (n % 3 === 0) return { ...common, type: "step.usage", usage };
  if (n % 3 === 1) return { ...common, type: "step.tool", tool: "read", detail: `src/file${n}.ts` };
  return { ...common, type: "step.activity", activity: { kind: "tool", detail: `read src/file${n}.ts` } };
}

/** Runs in the window. */
function watchFrames(): { stop(): number } {
  let [last, longest] = [performance.now(), 0];
  let request = requestAnimationFrame(function onFrame() {
    [last, longest] = [performance.now(), Math.max(longest, performance.now() - last)];
    request = requestAnimationFrame(onFrame);
  });
  return { stop: () => (cancelAnimationFrame(request), longest) };
}

export const editor: Scenario[] = [
  {
    name: "editor-activation",
    title: "Activating the extension, as VS Code reports it",
    unit: "ms",
    goal: 100,
    prepare: () => inEditor((window) => ({ measure: () => activationTime(window) })),
  },
  {
    name: "editor-request",
    title: "From confirming Run PRD to the first model request, on a warm server",
    unit: "ms",
    goal: 250,
    prepare: () => inEditor((window, box) => ({ measure: () => timeFirstRequest(window, box) })),
  },
  ...([1, 2] as const).map((opencode): Scenario => ({
    name: `editor-floor-${opencode}x`,
    title: `The same on OpenCode ${opencode}.x, over the floor's first request from a cold start`,
    unit: "ms",
    goal: 0.15,
    rounds: 7,
    prepare: () =>
      inEditor(
        (window, box) => ({
          measure: () => timeFirstRequest(window, box),
          baseline: () => timeFloorRequest(box, opencode),
        }),
        opencode,
      ),
  })),
  {
    name: "editor-events",
    title: "The window's longest frame while the dashboard follows 100,000 events in five seconds",
    unit: "ms",
    goal: 200,
    rounds: 3,
    prepare: () => inEditor((window, box) => ({ measure: () => longestStall(window, box) })),
  },
];
