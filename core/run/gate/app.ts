import { problemOf, type RunState, type Tone } from "../../protocol/index.ts";
import { oneAtATime } from "../../system/one-at-a-time.ts";
import { trackTree } from "../../system/process-tree.ts";
import { spawnTree, type ProcessTree } from "../../system/processes.ts";
import type { RunContext } from "../context.ts";
import { launchPiped } from "./launch.ts";

const START_AFTER_MS = 10_000;
const GRACE_MS = 1500;

/** The user's app, which can run while a gate is open and no longer. */
export class App {
  private readonly run: RunContext;
  private readonly inTurn = oneAtATime();
  private isGateOpen = false;
  private timer?: NodeJS.Timeout;
  private running?: { stop(): Promise<void> };
  private emulator?: ProcessTree;

  constructor(run: RunContext) {
    this.run = run;
  }

  async during<T>(gate: () => Promise<T>): Promise<T> {
    this.isGateOpen = true;
    this.timer = setTimeout(() => this.start(), START_AFTER_MS);
    try {
      return await gate();
    } finally {
      this.isGateOpen = false;
      this.hold();
      await this.emulator?.end(GRACE_MS);
      await this.inTurn(() => this.stop());
      this.emulator = undefined;
    }
  }

  hold(): void {
    clearTimeout(this.timer);
  }

  /** Or restarts it. */
  start(): void {
    this.hold();
    const command = this.run.recorder.state.plan.settings.appRunCommand;
    if (!command || !this.isGateOpen) return;
    this.inTurn(() => this.launch(command)).catch((error: unknown) => {
      this.notify("warning", `The app did not start: ${problemOf(error).message}`);
      this.show("stopped");
    });
  }

  private async launch(command: string): Promise<void> {
    const { env, workspace } = this.run;
    await this.stop();
    this.show("starting");
    await workspace.provisioned;
    if (this.isGateOpen) await this.launchEmulator();
    if (!this.isGateOpen) return;
    this.notify("plain", `Starting the app: ${command}`);
    const tree = trackTree(env);
    const [file, ...args] =
      process.platform === "win32" ? [env.ComSpec ?? "cmd.exe", "/d", "/s", "/c"] : ["/bin/sh", "-c"];
    const launch = {
      title: "Archer app",
      file,
      args: [...args, command],
      cwd: workspace.root,
      env: tree.env,
    };
    const launched = this.run.launchApp?.(launch) ?? launchPiped(env, launch, this.run.onAppOutput);
    const running = { stop: () => tree.end(GRACE_MS).then(() => launched.stop()) };
    this.running = running;
    this.show("running");
    void launched.exited.then(() => {
      if (this.running !== running) return;
      this.notify("warning", "The app has ended by itself.");
      this.show("stopped");
    });
  }

  private async launchEmulator(): Promise<void> {
    const id = this.run.recorder.state.plan.settings.emulator;
    if (!id || this.emulator) return;
    this.notify("plain", `Launching the emulator ${id}`);
    const options = { cwd: this.run.workspace.root, env: this.run.env, stdio: "ignore" } as const;
    this.emulator = spawnTree("flutter", ["emulators", "--launch", id], options);
    const { failed } = await this.emulator.subprocess;
    if (failed && this.isGateOpen)
      this.notify(
        "warning",
        `\`flutter emulators --launch ${id}\` failed. \`flutter emulators\` lists those there are.`,
      );
  }

  private async stop(): Promise<void> {
    const { running } = this;
    this.running = undefined;
    await running?.stop();
    this.show("stopped");
  }

  private show(app: RunState["app"]): void {
    if (this.run.recorder.state.app !== app) this.run.recorder.emit({ type: "app.changed", app });
  }

  private notify(tone: Tone, text: string): void {
    this.run.recorder.emit({ type: "notice", tone, text });
  }
}
