import type { SessionNews } from "./driver.ts";

export const SILENCE_MS = 600_000;
/** OpenCode gives a silent request up after five minutes, and makes it again. */
const TIMED_OUT = /timed out/i;

/** Tells from a turn's news whether its provider has said nothing for too long. */
export class Silence {
  /** The last sign of life, or the end of an announced wait. */
  #since = Date.now();
  /** Calls whose input is arriving unseen. If that stalls, OpenCode times out and says so. */
  readonly #arriving = new Set<string>();

  get isTooLong(): boolean {
    return this.#arriving.size === 0 && Date.now() - this.#since >= SILENCE_MS;
  }

  hear(news: SessionNews): void {
    if (news.type === "tool.arriving") this.#arriving.add(news.call);
    else if (news.type === "tool.arrived" || news.type === "tool.ended") this.#arriving.delete(news.call);
    else if (news.type === "retry") this.#arriving.clear();

    if (news.type === "asking" || (news.type === "retry" && TIMED_OUT.test(news.message))) return;
    this.#since = Math.max(this.#since, news.type === "retry" ? news.until : Date.now());
  }
}
