import { ArcherError, oneLine, printable, type FilePosition } from "../protocol/index.ts";
import type { ConfigData } from "./schema.ts";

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

export interface ParsedConfig {
  /** What is valid in the file. */
  data: ConfigData;
  /** False where the text is no YAML, so that `data` is a guess. */
  isReadable: boolean;
  mistakes: Mistake[];
  locate(flaw: Flaw): Mistake;
}

/** Past this many, a file is no config at all, and looking for more only costs time. */
export const MOST_MISTAKES = 100;

export function fileMistake(path: string, message: string): Mistake {
  return { path, line: 1, column: 1, length: 0, message };
}

/** Stands in for a parsed file that is missing or empty or, with a `cause`, cannot be read. */
export function withoutData(path: string, cause?: string): ParsedConfig {
  return {
    data: {},
    isReadable: cause === undefined,
    mistakes: cause === undefined ? [] : [fileMistake(path, cause)],
    locate: ({ message }) => fileMistake(path, message),
  };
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
