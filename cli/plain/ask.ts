import { createInterface, type Interface } from "node:readline";
import type { Run } from "../../core/index.ts";
import type { Question } from "../../core/protocol/index.ts";

/** Reads lines from the terminal in its ordinary mode, so that Ctrl+C stays a signal. */
class Prompter {
  private readonly reader: Interface;
  private readonly lines: AsyncIterator<string>;

  constructor(signal?: AbortSignal) {
    this.reader = createInterface({ input: process.stdin, terminal: false, signal });
    this.lines = this.reader[Symbol.asyncIterator]();
  }

  /** Resolves to undefined at the end of input, and when the signal aborts. */
  async ask(prompt: string): Promise<string | undefined> {
    if (process.stdin.readableEnded) return undefined;
    process.stderr.write(`${prompt} `);
    const { value, done } = await this.lines.next();
    if (done) process.stderr.write("\n");
    return done ? undefined : value.trim();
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
  const prompter = new Prompter(signal);
  try {
    return await use(prompter);
  } finally {
    prompter.close();
  }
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
