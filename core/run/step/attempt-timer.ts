/** Calls back when an attempt has worked for its time. What it spends waiting for someone else does not count. */
export class AttemptTimer {
  private leftMs: number;
  private readonly onExpiry: () => void;
  private runningSince = 0;
  private timer?: NodeJS.Timeout;
  private holds = 1;

  constructor(limitMs: number, onExpiry: () => void) {
    this.leftMs = limitMs;
    this.onExpiry = onExpiry;
    this.release();
  }

  async paused<T>(wait: () => Promise<T>): Promise<T> {
    this.stop();
    try {
      return await wait();
    } finally {
      this.release();
    }
  }

  stop(): void {
    if (this.holds++ > 0) return;
    clearTimeout(this.timer);
    this.leftMs -= performance.now() - this.runningSince;
  }

  private release(): void {
    if (--this.holds > 0) return;
    this.runningSince = performance.now();
    // Above this, Node would fire at once.
    this.timer = setTimeout(this.onExpiry, Math.min(Math.max(0, this.leftMs), 2 ** 31 - 1));
  }
}
