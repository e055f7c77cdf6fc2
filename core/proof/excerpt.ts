import { createReadStream } from "node:fs";
import { stripVTControlCharacters } from "node:util";
import { plural, printable } from "../protocol/index.ts";

const BUDGET = { head: 1000, failures: 6500, tail: 4000 };
const MAX_LINE_LENGTH = 500;
const CONTEXT = { before: 2, after: 12 };
const FAILURE = /\b(fail(s|ed|ures?|ing)?|not ok|panic(ked)?|fatal|traceback)\b|(error|exception)\b|[✖✗✕×●]/i;
const SUCCESS = /^\s*(ok\b|[✓✔√]|pass\b|--- pass|# Subtest)|\b(ok|passed)( +\[ *\d+%\])?$|\b0 (fail|error)/i;

interface Line {
  number: number;
  text: string;
  size: number;
}

/** A check's output: whole if it is short, else its start, the first failures with their context, and its end. */
export async function excerptOf(logFile: string): Promise<string> {
  const kept: Line[] = [];
  const tail: Line[] = [];
  const room = { ...BUDGET };
  let keepUntil = 0;
  let count = 0;
  // What the failures do not use goes to the end, so that a short log stays whole.
  const isTailOver = (): boolean => room.tail + Math.max(0, room.failures) < 0;

  for await (const texts of linesOf(logFile)) {
    for (const raw of texts) {
      const text = stripVTControlCharacters(raw.slice(0, MAX_LINE_LENGTH)) + (raw.length > MAX_LINE_LENGTH ? "…" : "");
      const line = { number: ++count, text, size: Buffer.byteLength(text) + 1 };
      if (room.failures > 0 && FAILURE.test(text) && !SUCCESS.test(text)) keepUntil = count + CONTEXT.after;
      if (room.head > 0) {
        room.head -= line.size;
        kept.push(line);
        continue;
      }
      tail.push(line);
      room.tail -= line.size;
      if (room.failures > 0 && count <= keepUntil) {
        const last = kept.at(-1)!.number;
        for (const near of tail.slice(-1 - CONTEXT.before).filter(({ number }) => number > last)) {
          kept.push(near);
          room.failures -= near.size;
          room.tail += near.size;
          near.size = 0;
        }
      }
      while (isTailOver()) room.tail += tail.shift()!.size;
    }
  }
  return joined([...new Set([...kept, ...tail])].sort((a, b) => a.number - b.number));
}

/** Unlike readline, this does not hold a line without end in memory. */
async function* linesOf(file: string): AsyncGenerator<string[]> {
  let rest = "";
  for await (const chunk of createReadStream(file, "utf8")) {
    const lines = `${rest}${String(chunk)}`.split(/\r?\n/);
    rest = lines.pop()!.slice(0, MAX_LINE_LENGTH + 1);
    yield lines;
  }
  if (rest) yield [rest];
}

function joined(lines: readonly Line[]): string {
  const parts = lines.map(({ number, text }, index) => {
    const gap = number - (lines[index - 1]?.number ?? 0) - 1;
    return gap > 0 ? `[… ${plural(gap, "line")} left out …]\n${text}` : text;
  });
  return printable(parts.join("\n"));
}
