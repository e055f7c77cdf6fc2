import { createReadStream, existsSync } from "node:fs";
import { resolve } from "node:path";
import { nearestName, readPrd } from "../../core/index.ts";
import { ArcherError, shellWord } from "../../core/protocol/index.ts";
import type { RunFlags } from "../run-flags.ts";

/** What people try as a subcommand, and what they mean by it. */
const GUESSES: Record<string, string> = {
  help: "--help",
  version: "--version",
  resume: "--resume <id>",
  continue: "--resume <id>",
  init: "config init",
  setup: "config init",
  prune: "runs prune",
  clean: "runs prune",
  review: "--pipeline review",
  ...Object.fromEntries(["list", "ls", "ps", "status", "log", "logs", "history", "show"].map((word) => [word, "runs"])),
};

const READ_FAULTS: Record<string, string> = {
  ENOENT: "does not exist",
  EISDIR: "is a folder",
  EACCES: "may not be read",
};

/** `--file` takes every word after it, so in `-f a.md "Add a page"` it has taken the prompt too. */
export function separatePrompt({ words, flags }: { words: string[]; flags: RunFlags }): {
  words: string[];
  flags: RunFlags;
} {
  const { file = [], promptFile } = flags;
  const last = file.at(-1);
  const isPrompt =
    file.length > 1 &&
    words.length === 0 &&
    promptFile === undefined &&
    !existsSync(last!) &&
    !/^\S*[./]\S*$/.test(last!);
  return isPrompt ? { words: [last!], flags: { ...flags, file: file.slice(0, -1) } } : { words, flags };
}

export async function promptOf(
  words: string[],
  file: string | undefined,
  commands: string[],
): Promise<{ prd?: string; prdFile?: string }> {
  refuseMistypedCommand(words, commands);
  if (file === undefined) return { prd: words[0] };
  if (words.length > 0)
    throw new ArcherError("usage", "There is a prompt and a --prompt-file.", {
      cure: "Give one of the two. More can go along with --file.",
    });
  if (file === "-") {
    if (process.stdin.isTTY) process.stderr.write("Type or paste the feature description, then Ctrl+D.\n");
    return { prd: await readPrd(process.stdin) };
  }
  try {
    return { prd: await readPrd(createReadStream(file)), prdFile: resolve(file) };
  } catch (error) {
    const fault = READ_FAULTS[(error as NodeJS.ErrnoException).code ?? ""];
    throw fault
      ? new ArcherError("usage", `The prompt file ${resolve(file)} ${fault}.`, {
          cure: "Check the path after --prompt-file.",
        })
      : error;
  }
}

function refuseMistypedCommand(words: string[], commands: string[]): void {
  const [word] = words;
  if (word === undefined) return;
  const guess = Object.hasOwn(GUESSES, word.toLowerCase()) ? GUESSES[word.toLowerCase()] : undefined;
  const meant = /^[\w-]{3,}$/.test(word) || guess ? (guess ?? nearestName(word, commands)) : undefined;
  if (meant === word)
    throw new ArcherError("usage", `The command ${word} comes before its flags.`, {
      cure: `Start with \`archer ${word}\`.`,
    });
  if (meant)
    throw new ArcherError("usage", `"${word}" is no command of Archer's.`, {
      cure: `Did you mean \`archer ${meant}\`? A prompt takes a few words, in quotes.`,
    });
  if (words.length === 1 && /^[a-z][a-z-]*$/i.test(word)) {
    throw new ArcherError("usage", `"${word}" is no command of Archer's.`, {
      cure: "`archer --help` lists them. A prompt takes a few words, in quotes.",
    });
  }
  if (words.length > 1)
    throw new ArcherError("usage", "The prompt must be one argument.", {
      cure: `Put it in quotes: archer ${shellWord(words.join(" "))}`,
    });
  if (/^\S+\.(md|markdown|txt)$/i.test(word) || (/[./]/.test(word) && existsSync(word))) {
    throw new ArcherError("usage", `${word} looks like a file, not like a prompt.`, {
      cure: `To run it: archer --prompt-file ${shellWord(word)}`,
    });
  }
}
