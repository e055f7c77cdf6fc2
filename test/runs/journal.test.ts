import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { ArcherError, type EventBody, type RunState } from "../../core/protocol/index.ts";
import { followRun, listRuns, lockCheckout, readJournal, Recorder, RunFiles } from "../../core/runs/index.ts";
import { agentPlan, ran, runStarted, spent } from "../support/events.ts";

const started = runStarted([agentPlan("a")]);
const EVENTS: EventBody[] = ran("a", spent("a", 1), { type: "step.text", step: "a", text: "文档 \u2028 😀" });

async function recordRun() {
  const env = { ARCHER_HOME: mkdtempSync(join(tmpdir(), "archer-runs-")) };
  onTestFinished(() => rmSync(env.ARCHER_HOME, { recursive: true }));
  const files = new RunFiles(env, started.id);
  await files.create();
  const [recorder] = Recorder.create(files, started);
  const states = [recorder.state, ...EVENTS.map((event) => (recorder.emit(event), recorder.state))];
  recorder.close();
  const file = files.file("events.jsonl");
  return { env, files, file, states, bytes: readFileSync(file) };
}

test("a journal cut at any byte gives the state of its whole lines, and can be written on", async () => {
  const { files, file, states, bytes } = await recordRun();
  await fc.assert(
    fc.asyncProperty(fc.noBias(fc.integer({ min: bytes.indexOf("\n") + 1, max: bytes.length })), async (length) => {
      writeFileSync(file, bytes.subarray(0, length));
      const position = await readJournal(file);
      expect(position.state).toEqual(states[bytes.subarray(0, length).filter((byte) => byte === 10).length - 1]);
      const recorder = new Recorder(files, position);
      recorder.emit(spent("a", 2));
      recorder.close();
      expect((await readJournal(file)).state).toEqual(recorder.state);
    }),
  );
});

test("any damage to a journal or its metadata gives a state or a message, and never breaks the list", async () => {
  const { env, files, file, bytes } = await recordRun();
  const metadata = readFileSync(files.file("metadata.json"));
  const damage = (original: Buffer, at: number, text: string) =>
    Buffer.concat([
      original.subarray(0, at % original.length),
      Buffer.from(text),
      original.subarray((at % original.length) + 1),
    ]);
  await fc.assert(
    fc.asyncProperty(
      fc.noBias(fc.nat(10_000)),
      fc.constantFrom("", "\n", "\0", "x", "null\n", '"', "9"),
      async (at, text) => {
        writeFileSync(file, damage(bytes, at, text));
        writeFileSync(files.file("metadata.json"), damage(metadata, at, text));
        const result = await readJournal(file).catch((error: unknown) => error);
        expect(result instanceof ArcherError || "state" in (result as object)).toBe(true);
        const { runs, damaged } = listRuns(env);
        expect([...runs.map(({ id }) => id), ...damaged]).toEqual([started.id]);
      },
    ),
    { numRuns: 300 },
  );
});

test("a journal of a later format is refused by name", async () => {
  const { file } = await recordRun();
  writeFileSync(file, `${JSON.stringify({ ...started, version: 2, at: 0 })}\n`);
  await expect(readJournal(file)).rejects.toThrow("newer Archer");
});

test("a run whose process is gone reads as interrupted, and its follower sees it go on", async () => {
  const { env, files, file } = await recordRun();
  expect(listRuns(env).runs[0]).toMatchObject({ status: "interrupted", outcome: "interrupted", usage: { cost: 1 } });
  const seen: RunState[] = [];
  onTestFinished(followRun(env, started.id, (state) => seen.push(state)));
  await expect.poll(() => seen.at(-1)?.status).toBe("interrupted");

  const recorder = new Recorder(files, await readJournal(file));
  recorder.emit({ type: "run.ended", status: "completed" });
  recorder.close();
  await expect.poll(() => seen.at(-1)).toEqual(recorder.state);
});

test("a live lock is refused by run id, a dead one is taken over, and none stays behind", async () => {
  const { files } = await recordRun();
  const unlock = lockCheckout(files.scratch, "first");
  expect(() => lockCheckout(files.scratch, "second")).toThrow("Run first is at work");

  rmSync(join(files.scratch, "archer.lock", readdirSync(join(files.scratch, "archer.lock"))[0]!));
  writeFileSync(join(files.scratch, "archer.lock", `dead_${process.pid}_00`), "");
  const unlockSecond = lockCheckout(files.scratch, "second");
  unlock();
  expect(() => lockCheckout(files.scratch, "third")).toThrow("Run second is at work");
  unlockSecond();
  expect(readdirSync(files.scratch)).toEqual([]);
});
