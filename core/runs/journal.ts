import { createReadStream } from "node:fs";
import { ArcherError, FORMAT_VERSION, initialState, reduce, type RunEvent, type RunState } from "../protocol/index.ts";
import { ifExists } from "../system/files.ts";

const NEWLINE = 0x0a;

/** A journal as far as it has been read. */
export interface JournalPosition {
  state: RunState;
  /** The end of the last whole line, in bytes. */
  offset: number;
}

/** Folds the events, from the start or from where an earlier call ended. A torn last line is left out. */
export async function readJournal(file: string, from?: JournalPosition): Promise<JournalPosition> {
  const position = await ifExists(fold(file, from));
  if (position) return position;
  throw damaged(file, "is missing or empty");
}

async function fold(file: string, from?: JournalPosition): Promise<JournalPosition | undefined> {
  let state = from?.state;
  let offset = from?.offset ?? 0;
  let rest = Buffer.alloc(0);
  for await (const chunk of createReadStream(file, { start: offset, highWaterMark: 256 * 1024 })) {
    const bytes = Buffer.concat([rest, chunk as Buffer]);
    const end = bytes.lastIndexOf(NEWLINE) + 1;
    for (const line of bytes.toString("utf8", 0, end).split("\n").slice(0, -1)) state = foldLine(file, state, line);
    offset += end;
    rest = bytes.subarray(end);
  }
  return state && { state, offset };
}

function foldLine(file: string, state: RunState | undefined, line: string): RunState {
  try {
    const event = JSON.parse(line) as RunEvent;
    if (typeof event.type !== "string" || typeof event.at !== "number") throw new TypeError("not an event");
    if (state) return reduce(state, event);
    if (event.type !== "run.started") throw new TypeError("not the first event");
    if (event.version <= FORMAT_VERSION) return initialState(event);
  } catch {
    throw damaged(file, `is damaged at line ${(state?.sequence ?? 0) + 1}`);
  }
  throw new ArcherError("storage", `${file} was written by a newer Archer.`, {
    cure: "Update Archer to open this run.",
  });
}

function damaged(file: string, fault: string): ArcherError {
  return new ArcherError("storage", `The journal ${file} ${fault}.`, {
    cure: "The run's commits are still on its branch, and its reports are in that folder.",
  });
}
