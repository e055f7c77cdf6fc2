import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { expect, test } from "vitest";
import type { Script } from "../../core/demo/scripted-model.ts";
import { OPENCODE_VERSIONS } from "../support/sandbox.ts";
import { pipelineSandbox, report, shell, step, write, type PipelineSandbox } from "../support/scenes.ts";

const NAMES = ["a", "b", "c", "d"];
const KILLS_PER_RUN = 4;
/** Runs for each pipeline and version. `ARCHER_CRASH_RUNS=15` makes more than 200 kills. */
const RUNS = Number(process.env.ARCHER_CRASH_RUNS ?? 1);
const PIPELINES = {
  sequential: NAMES.map((name) => step(name)),
  parallel: [step("a"), { parallel: [step("b"), step("c")] }, step("d")],
};

/** Starts over at each prompt. The command changes nothing the second time, so work that Archer lost track of stays lost. */
function scriptOf(name: string): Script {
  const turns = [
    write(`${name}.txt`),
    shell(`[ -e ${name}.made ] || echo made > ${name}.made; rm -f ${name}.old`),
    report(`Add ${name}`),
  ];
  return ({ body: { messages } }) => {
    const sincePrompt = messages.slice(messages.findLastIndex(({ role }) => role === "user"));
    return turns[sincePrompt.filter(({ role }) => role === "assistant").length];
  };
}

const kill = fc.record({
  victim: fc.constantFrom("archer", "archer", "server"),
  afterEvents: fc.integer({ min: 1, max: 22 }),
  afterMs: fc.integer({ min: 0, max: 40 }),
});
const plans = fc.sample(fc.noBias(fc.array(kill, { minLength: KILLS_PER_RUN, maxLength: KILLS_PER_RUN })), RUNS * 4);
const cases = OPENCODE_VERSIONS.flatMap((opencode) =>
  Object.keys(PIPELINES).map((pipeline) => ({ opencode, pipeline })),
);

test.for(plans.map((kills, index) => ({ ...cases[index % cases.length]!, kills, index })))(
  "run $index, $pipeline on OpenCode $opencode, ends the same whenever it is killed",
  async ({ opencode, pipeline, kills }) => {
    const box = await pipelineSandbox({
      opencode,
      steps: PIPELINES[pipeline as keyof typeof PIPELINES],
      scripts: Object.fromEntries(NAMES.map((name) => [name, scriptOf(name)])),
      files: Object.fromEntries(NAMES.map((name) => [`${name}.old`, name])),
      config: { checks: ["test -e README.md"] },
    });
    let args = ["Add four things", "--yolo", "--json"];
    let landed = 0;
    for (const plan of kills) {
      if (await runUntilKilled(box, args, plan)) landed++;
      await box.quiet();
      args = ["--resume", box.runId(), "--json"];
      box.write("mine.txt", "The user's own");
    }
    const { exitCode, stderr } = await box.archer(args);

    expect({ exitCode, stderr }).toEqual({ exitCode: 0, stderr: "" });
    expect(landed).toBeGreaterThan(0);
    expect(box.subjects()).toEqual(NAMES.map((name) => `archer(${name}): Add ${name}`));
    expect(NAMES.map((_, index) => box.filesIn(`HEAD~${3 - index}`))).toEqual(
      NAMES.map((name) => [`${name}.made`, `${name}.old`, `${name}.txt`]),
    );
    expect(NAMES.map((name) => box.git("show", `HEAD:${name}.txt`, `HEAD:${name}.made`))).toEqual(
      NAMES.map((name) => `${name}.txt\nmade`),
    );
    expect(box.git("status", "--porcelain")).toBe("?? mine.txt");
    expect(box.git("worktree", "list").split("\n")).toHaveLength(1);
    expect(box.metadata().outcome).toBe("done");
    await expect.poll(box.processes).toEqual([]);
    if (process.env.ARCHER_CRASH_RUNS) console.log(`kills that landed: ${landed}`);
  },
);

/** Resolves to whether the kill came before the run's end. */
async function runUntilKilled(
  box: PipelineSandbox,
  args: string[],
  { victim, afterEvents, afterMs }: (typeof plans)[0][0],
) {
  const running = box.archer(args);
  let events = 0;
  let hasEnded = false;
  const due = new Promise<void>((resolve) =>
    running.stdout.on("data", (chunk) => {
      hasEnded ||= String(chunk).includes('"run.ended"');
      if ((events += String(chunk).split("\n").length - 1) >= afterEvents) resolve();
    }),
  );
  await Promise.race([due.then(() => sleep(afterMs)), running]);
  const landed = !hasEnded && running.exitCode === null;
  if (landed && victim === "server") {
    for (const pid of box.serverPids()) process.kill(pid, "SIGKILL");
    // Archer gets over that by itself. It is stopped soon, so that the run has steps left for the next kill.
    const target = events + 8;
    await expect.poll(() => events >= target || running.exitCode !== null, { interval: 10 }).toBe(true);
    running.kill("SIGTERM");
  } else running.kill("SIGKILL");
  await running;
  return landed;
}
