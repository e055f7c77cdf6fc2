import { window, type OutputChannel } from "vscode";
import { formatTime, printable, type FeedLine } from "../core/protocol/index.ts";

const FLUSH_MS = 200;

/** The Archer output channel. Lines go out in batches, because each write is a message to the window. */
export class Log {
  private channel?: OutputChannel;
  private pending: string[] = [];
  private isClosed = false;
  private timer?: NodeJS.Timeout;

  write(text: string, at = Date.now()): void {
    // A run that is stopped with the window still reports its end.
    if (this.isClosed) return;
    this.pending.push(`${formatTime(at)} ${printable(text)}\n`);
    this.timer ??= setTimeout(() => this.flush(), FLUSH_MS);
  }

  writeFeed(run: string, { at, step, text }: FeedLine): void {
    this.write(`[${run.slice(-4)}${step ? ` ${step}` : ""}] ${text}`, at);
  }

  show(): void {
    this.flush().show(true);
  }

  dispose(): void {
    this.isClosed = true;
    clearTimeout(this.timer);
    this.channel?.dispose();
  }

  private flush(): OutputChannel {
    this.timer = undefined;
    this.channel ??= window.createOutputChannel("Archer", "log");
    this.channel.append(this.pending.splice(0).join(""));
    return this.channel;
  }
}
