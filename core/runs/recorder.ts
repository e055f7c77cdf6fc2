import { appendFileSync, closeSync, ftruncateSync, openSync } from "node:fs";
import {
  ArcherError,
  initialState,
  problemOf,
  reduce,
  summarize,
  type EventBody,
  type RunEvent,
  type RunStarted,
  type RunState,
} from "../protocol/index.ts";
import { replaceFile } from "../system/replace-file.ts";
import type { RunFiles } from "./folder.ts";
import type { JournalPosition } from "./journal.ts";

export type RunListener = (event: RunEvent, state: RunState) => void;

/** After any other event, `metadata.json` may lag by a second. */
const MILESTONES = /^run\.|^step\.(session|finished|failed)$/;

/** The one way in which a run changes: an event goes to the journal, through the reducer, and to the listeners. */
export class Recorder {
  state: RunState;
  private readonly files: RunFiles;
  private readonly journal: number;
  private readonly listeners = new Set<RunListener>();
  private readonly undelivered: [RunEvent, RunState][] = [];
  private readonly failure = new AbortController();
  private metadataTimer?: NodeJS.Timeout;
  private isClosed = false;

  static create(files: RunFiles, started: RunStarted): [Recorder, RunEvent] {
    const event = { ...started, at: Date.now() };
    const recorder = new Recorder(files, { state: initialState(event), offset: 0 });
    recorder.store(event);
    return [recorder, event];
  }

  constructor(files: RunFiles, { state, offset }: JournalPosition) {
    this.files = files;
    this.state = state;
    const file = files.file("events.jsonl");
    // Cuts off a torn last line. Windows cannot truncate through a handle that appends.
    const handle = openSync(file, offset === 0 ? "w" : "r+", 0o600);
    ftruncateSync(handle, offset);
    closeSync(handle);
    this.journal = openSync(file, "a");
  }

  /** Aborts when the journal cannot be written. Nothing more is stored then, so what is there stays a true prefix. */
  get broken(): AbortSignal {
    return this.failure.signal;
  }

  emit(body: EventBody): void {
    if (!this.isClosed) this.announce(this.record(body));
  }

  /** Like `emit`, for an event whose listeners are not there yet. */
  record(body: EventBody, at = Date.now()): RunEvent {
    const event = { ...body, at };
    this.state = reduce(this.state, event);
    this.store(event);
    return event;
  }

  /** Records the end of a run whose process died, at the time of its last sign of life. */
  endAbandoned(): void {
    this.record({ type: "run.ended", status: "interrupted" }, this.state.updatedAt);
  }

  announce(event: RunEvent): void {
    // A listener can cause an event of its own, which must not overtake this one.
    if (this.undelivered.push([event, this.state]) > 1) return;
    try {
      for (const delivery of this.undelivered) for (const listener of this.listeners) listener(...delivery);
    } finally {
      this.undelivered.length = 0;
    }
  }

  subscribe(listener: RunListener): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  close(): void {
    if (this.metadataTimer) this.guarded(() => this.writeMetadata());
    clearTimeout(this.metadataTimer);
    this.isClosed = true;
    closeSync(this.journal);
  }

  private store(event: RunEvent): void {
    this.guarded(() => {
      appendFileSync(this.journal, `${JSON.stringify(event)}\n`);
      if (MILESTONES.test(event.type)) this.writeMetadata();
      else this.metadataTimer ??= setTimeout(() => this.guarded(() => this.writeMetadata()), 1000);
    });
  }

  private writeMetadata(): void {
    clearTimeout(this.metadataTimer);
    this.metadataTimer = undefined;
    replaceFile(this.files.file("metadata.json"), JSON.stringify(summarize(this.state), null, 2));
  }

  private guarded(write: () => void): void {
    if (this.broken.aborted) return;
    try {
      write();
    } catch (error) {
      const { message, cure } = problemOf(error);
      this.failure.abort(new ArcherError("storage", `Could not write to ${this.files.folder}: ${message}`, { cure }));
    }
  }
}
