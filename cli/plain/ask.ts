import { clearScreenDown, createInterface, moveCursor, type Interface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import type { Run } from "../../core/index.ts";
import type { Question } from "../../core/protocol/index.ts";
import { paint, print } from "./output.ts";

const TYPED_AHEAD_MS = 20;

/** The reader whose prompt is on the screen. */
let prompting: Interface | undefined;

/** Reads lines from the terminal. */
class Prompter {
  private readonly reader: Interface;
  private readonly lines: string[] = [];
  private isClosed = false;
  private wake?: () => void;

  constructor(signal?: AbortSignal) {
    const { stdin: input, stdout: output, env } = process;
    this.reader = createInterface({ input, output, terminal: env.TERM !== "dumb", signal })
      .on("line", (line) => {
        this.lines.push(line.trim());
        this.wake?.();
      })
      .on("close", () => {
        this.isClosed = true;
        this.wake?.();
      })
      .on("SIGINT", () => process.emit("SIGINT", "SIGINT"))
      .on("SIGCONT", () => this.reader.resume())
      // It repeats the errors of a terminal that has hung up.
      .on("error", () => {});
  }

  /** More has arrived with the last line, as it does when the user pastes. */
  get hasMore(): boolean {
    return this.lines.length > 0 || Boolean(this.reader.line);
  }

  /** Resolves to undefined at the end of input, and when the signal aborts. */
  async ask(prompt: string): Promise<string | undefined> {
    if (this.lines.length === 0 && !this.isClosed && !process.stdin.readableEnded) {
      prompting = this.reader;
      prompting.setPrompt(`${prompt} `);
      prompting.prompt(true);
      await new Promise<void>((resolve) => (this.wake = resolve));
      prompting = undefined;
      if (this.lines.length === 0) print("");
    }
    return this.lines.shift();
  }

  /**
   * Asks until the answer is one of the words or its first letter, or one of those `speltOut`. Only the word
   * `withText` may be followed by text, so that "a button is missing" approves nothing.
   */
  async choose<Word extends string>(
    prompt: string,
    words: readonly Word[],
    { speltOut = [], withText }: { speltOut?: readonly Word[]; withText?: Word } = {},
  ): Promise<{ word: Word; rest: string } | undefined> {
    for (;;) {
      const line = await this.ask(prompt);
      if (line === undefined) return undefined;
      const [, first = "", rest = ""] = /^(\S*)\s*(.*)/.exec(line)!;
      const typed = first.toLowerCase();
      const word =
        words.find((candidate) => candidate === typed || candidate[0] === typed) ??
        speltOut.find((candidate) => candidate === typed);
      if (word && (rest === "" || word === withText)) return { word, rest };
      if (line) print(paint("muted", "Type one of the letters in brackets, then Enter."));
    }
  }

  close(): void {
    this.reader.close();
  }
}

export async function withPrompter<T>(
  signal: AbortSignal | undefined,
  use: (prompter: Prompter) => Promise<T>,
): Promise<T> {
  await dropTypedAhead();
  const prompter = new Prompter(signal);
  try {
    return await use(prompter);
  } finally {
    prompter.close();
  }
}

/** What was typed before a question came is no answer to it. */
async function dropTypedAhead(): Promise<void> {
  // After a hang-up every use of the terminal fails, and there is nobody left to tell.
  if (process.stdin.listenerCount("error") === 0) process.stdin.on("error", () => {});
  process.stdin.setRawMode(true).resume();
  await sleep(TYPED_AHEAD_MS);
  process.stdin.setRawMode(false);
}

/** A prompt that is waiting moves down, with what the user has typed at it. */
export function printAbovePrompt(text: string): void {
  if (!prompting?.terminal) return print(text);
  const { rows, cols } = prompting.getCursorPos();
  moveCursor(process.stdout, -cols, -rows);
  clearScreenDown(process.stdout);
  // The reader goes up by as many rows again before it draws.
  print(text + "\n".repeat(rows));
  prompting.prompt(true);
}

/** Aborts when the question is no longer open. */
export function whileOpen(run: Run, question: Question): AbortSignal {
  const controller = new AbortController();
  const look = (): void => {
    if (run.state.questions.some(({ id }) => id === question.id)) return;
    unsubscribe();
    controller.abort();
  };
  const unsubscribe = run.subscribe(look);
  look();
  return controller.signal;
}

export type { Prompter };

export const BELL = "\u0007";
