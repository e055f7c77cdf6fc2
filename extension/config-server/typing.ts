import type { KeyPath } from "../../core/config/authoring/index.ts";
import { spotsOf, type Spot } from "./spot.ts";

/** What is being typed at the cursor. */
export interface Typing {
  /** The word that a completion replaces. */
  start: number;
  end: number;
  /** The text with a stand-in for that word, which makes it YAML again. */
  mended: string;
  /** Where a value may stand here. */
  valueAt?: KeyPath;
  /** Where a key may stand here: its mapping, and the keys that it has. */
  keyIn?: { at: KeyPath; siblings: string[]; hasColon: boolean };
}

const STAND_IN = "archer0cursor";

// A colon belongs to a word only within it, as in `ollama/qwen3:8b`.
const WORD = /(?:[^\s,:[\]{}"']|:(?=[^\s,[\]{}"']))+/g;

export function typingAt(text: string, offset: number): Typing | undefined {
  const lineStart = text.slice(0, offset).lastIndexOf("\n") + 1;
  const line = /^.*/.exec(text.slice(lineStart))![0];
  const column = offset - lineStart;
  const word = [...line.matchAll(WORD)].find(
    ({ index, 0: found }) => index <= column && column <= index + found.length,
  );
  if (word && /^(#|-$)/.test(word[0])) return undefined;
  const [from, to] = word ? [word.index, word.index + word[0].length] : [column, column];
  const [start, end] = [lineStart + from, lineStart + to];
  const hasColon = /^["']? *:/.test(line.slice(to));

  const attempt = (suffix: string): { mended: string; spot?: Spot } => {
    const mended = text.slice(0, start) + STAND_IN + suffix + text.slice(end);
    return { mended, spot: spotsOf(mended).find((spot) => spot.text === STAND_IN) };
  };
  const plain = attempt("");
  const isAlone = line.slice(0, from).trim() === "" && !hasColon;
  // A word alone on its line is a key that still lacks its colon, except in a list in brackets.
  const isItem = plain.spot?.isKey === false && typeof plain.spot.at.at(-1) === "number";
  const { mended, spot } = isAlone && !isItem ? attempt(": ") : plain;
  if (!spot) return undefined;
  if (spot.isKey) return { start, end, mended, keyIn: { at: spot.at.slice(0, -1), siblings: spot.siblings, hasColon } };
  // After a dash comes a name, or the first key of a mapping.
  const keyIn = /^\s*- +$/.test(line.slice(0, from)) ? { at: spot.at, siblings: [], hasColon } : undefined;
  return { start, end, mended, valueAt: spot.at, keyIn };
}
