import { ArcherError, oneLine, printable, type FilePosition } from "../protocol/index.ts";

export type KeyPath = readonly (string | number)[];

/** A mistake that is known by its place in the data. */
export interface Flaw {
  at: KeyPath;
  /** Marks the key in place of its value. */
  onKey?: boolean;
  message: string;
  /** The text that was most likely meant. */
  suggestion?: string;
  /** The agent whose prompt file would mend it. */
  missingPrompt?: string;
}

export interface Mistake extends FilePosition, Omit<Flaw, "at" | "onKey"> {
  /** How many characters it spans. */
  length: number;
}

/** Past this many, a file is no config at all, and looking for more only costs time. */
export const MOST_MISTAKES = 100;

export function fileMistake(path: string, message: string): Mistake {
  return { path, line: 1, column: 1, length: 0, message };
}

export function quoted(text: string): string {
  return `"${oneLine(text, 80)}"`;
}

export function didYouMean(suggestion: string | undefined): string {
  return suggestion === undefined ? "" : ` Did you mean ${quoted(suggestion)}?`;
}

export function explain({ message, suggestion }: Pick<Flaw, "message" | "suggestion">): string {
  return message + didYouMean(suggestion);
}

export function configError(mistakes: readonly Mistake[]): ArcherError {
  const lines = mistakes.map((mistake) => `${mistake.path}:${mistake.line}:${mistake.column}: ${explain(mistake)}`);
  if (mistakes.length >= MOST_MISTAKES) lines.push("There may be more.");
  const { path, line, column } = mistakes[0]!;
  return new ArcherError("config", printable(lines.join("\n")), { position: { path, line, column } });
}
