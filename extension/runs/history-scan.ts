import { readdir, stat } from "node:fs/promises";
import type { RunSummary } from "../../core/protocol/index.ts";
import { ifExists } from "../../core/system/files.ts";

/**
 * Finds the run folders that are new, changed or gone since the last scan. A run's metadata is replaced by a
 * rename, which moves its folder's time. A watcher would need a handle for each of thousands of folders.
 */
export class HistoryScan {
  private readonly times = new Map<string, number | undefined>();
  private running?: Promise<void>;

  constructor(
    private readonly env: NodeJS.ProcessEnv,
    private readonly onFound: (id: string, summary: RunSummary | undefined) => Promise<void>,
  ) {}

  scan(): Promise<void> {
    return (this.running ??= this.compare().finally(() => (this.running = undefined)));
  }

  private async compare(): Promise<void> {
    const { readRunSummary, runFolder, runsFolder } = await import("../../core/history.ts");
    const present = (await ifExists(readdir(runsFolder(this.env)))) ?? [];
    // One damaged folder must not break the list.
    await Promise.allSettled(
      [...new Set([...present, ...this.times.keys()])].map(async (id) => {
        const time = (await ifExists(stat(runFolder(this.env, id))))?.mtimeMs;
        if (time === this.times.get(id)) return;
        this.times.set(id, time);
        await this.onFound(id, readRunSummary(this.env, id));
      }),
    );
  }
}
