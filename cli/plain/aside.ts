// Lines that come by themselves, from the run or from the user's app, and must not land on what the user is doing.
import { stripVTControlCharacters } from "node:util";
import { formatTime, type FeedLine } from "../../core/protocol/index.ts";
import { printAbovePrompt } from "./ask.ts";
import { paint } from "./output.ts";

let held: string[] | undefined;

export function printFeedLine({ at, step, tone, text }: Omit<FeedLine, "sequence">): void {
  printAside(`${paint("muted", formatTime(at))} ${step ? `${paint("accent", step)} ` : ""}${paint(tone, text)}`);
}

export function printAppLine(line: string): void {
  printAside(`${paint("muted", "app │")} ${paint("plain", stripVTControlCharacters(line))}`);
}

/** They wait until `work` is done. */
export async function holdingAsides<T>(work: () => Promise<T>): Promise<T> {
  const lines: string[] = (held = []);
  try {
    return await work();
  } finally {
    held = undefined;
    if (lines.length > 0) printAside(lines.join("\n"));
  }
}

function printAside(text: string): void {
  if (held) held.push(text);
  else printAbovePrompt(text);
}
