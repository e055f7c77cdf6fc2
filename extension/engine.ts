import { workspace } from "vscode";
import type { Archer } from "../core/index.ts";
import { ArcherError, type Launch, type Launched } from "../core/protocol/index.ts";
import { setting } from "./settings.ts";
import { launchInTerminal } from "./terminals.ts";

export function hostEnv(): NodeJS.ProcessEnv {
  // The editor sets this for its own helpers. Inherited, it would break any Electron app that an agent tests.
  const { ELECTRON_RUN_AS_NODE: _, ...env } = process.env;
  return env;
}

export function requireTrust(): void {
  if (!workspace.isTrusted) throw new ArcherError("refused", "Archer runs nothing in a workspace that is not trusted.");
}

/** The core and its OpenCode server: loaded on first use, kept between runs, ended when idle. */
export class Engine {
  private static readonly open = new Set<Engine>();
  static isShuttingDown = false;

  private archer?: Promise<Archer>;
  private path?: string;
  private users = 0;
  private idleTimer?: NodeJS.Timeout;

  constructor(readonly env: NodeJS.ProcessEnv) {}

  static async shutDown(): Promise<void> {
    Engine.isShuttingDown = true;
    await Promise.allSettled([...Engine.open].map((engine) => engine.close()));
  }

  /** The server stays for as long as `work` takes. */
  async use<T>(work: (archer: Archer) => Promise<T>): Promise<T> {
    requireTrust();
    if (this.path !== setting("openCodePath")) this.closeIfIdle();
    clearTimeout(this.idleTimer);
    this.users++;
    try {
      return await work(await (this.archer ??= this.load()));
    } finally {
      if (--this.users === 0)
        this.idleTimer = setTimeout(() => this.closeIfIdle(), setting("serverIdleMinutes") * 60_000);
    }
  }

  /** A failure here comes again, and is shown, when the run starts. */
  warmUp(directory: string): void {
    this.use((archer) => archer.warmUp(directory)).catch(() => {});
  }

  openTerminal(launch: Launch, { preserveFocus = false } = {}): Launched {
    return launchInTerminal(launch, this.env, preserveFocus);
  }

  /** The next use gets a fresh server, which sees new logins and settings. */
  closeIfIdle(): void {
    if (this.users === 0) void this.close();
  }

  private async load(): Promise<Archer> {
    Engine.open.add(this);
    this.path = setting("openCodePath");
    const { Archer } = await import("../core/index.ts");
    const launchApp = (launch: Launch): Launched => this.openTerminal(launch, { preserveFocus: true });
    return new Archer({ env: this.env, opencodePath: this.path || undefined, launchApp });
  }

  private async close(): Promise<void> {
    const { archer } = this;
    this.archer = undefined;
    Engine.open.delete(this);
    await (await archer)?.close();
  }
}
