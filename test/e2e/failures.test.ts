import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { describe, expect, test } from "vitest";
import { ARCHER_PATH } from "../support/open-sandbox.ts";
import { OPENCODE_VERSIONS } from "../support/sandbox.ts";
import { adds, inOrder, pipelineSandbox, report, shell, step, write } from "../support/scenes.ts";

const PRD = "Add a page";
const HANG = { hang: true };

describe.each(OPENCODE_VERSIONS)("on OpenCode %i", (opencode) => {
  test("another attempt goes on from the tree and hears what went wrong; an empty answer is no success", async () => {
    const box = await pipelineSandbox({
      opencode,
      scripts: {
        a: inOrder(write("a.txt"), { status: 400, message: "A hiccup" }, report("Add a")),
        b: inOrder({ text: " " }),
      },
    });

    const { exitCode, stderr } = await box.archer([PRD]);

    expect(box.requestsOf("a").at(-1)!.last).toMatch(/last attempt failed.*A hiccup/);
    expect(box.subjects()).toEqual(["archer(a): Add a"]);
    expect(exitCode).toBe(1);
    expect(stderr).toMatch(/empty answer[^]*--model/);
    expect(box.events().filter((event) => event.type === "step.attempt" && event.step === "b")).toHaveLength(2);
    expect(box.metadata().steps.map(({ status }) => status)).toEqual(["done", "failed"]);
  });

  test("a refused login fails at once, and a resume replays the frozen pipeline on another model", async () => {
    const box = await pipelineSandbox({
      opencode,
      scripts: { a: adds("a"), b: inOrder({ status: 401 }), spare: inOrder(...adds("b")) },
      steps: [step("a"), step("b")],
    });

    const failed = await box.archer([PRD]);
    expect(failed.exitCode).toBe(1);
    expect(failed.stderr).toContain("opencode auth login");
    expect(box.requestsOf("b")).toHaveLength(1);
    const [finished] = box.metadata().steps;

    box.write(join(box.home, ".archer/config.yaml"), "nonsense: [");
    expect((await box.archer(["--resume", box.runId(), "--model", "scripted/spare"])).exitCode).toBe(0);
    expect(box.subjects()).toEqual(["archer(a): Add a", "archer(b): Add b"]);
    expect(box.metadata().steps[0]).toEqual(finished);
    expect(box.requestsOf("spare")[0]!.text).toContain("The report on: Add a");
  });

  test("a fallback takes over the work so far from a long wait, and from a dead provider", async () => {
    const limited = { status: 429, message: "Slow down", headers: { "retry-after": "3600" } };
    const box = await pipelineSandbox({
      opencode,
      scripts: {
        a: inOrder(write("first.txt"), limited),
        dead: inOrder({ status: 401 }),
        spare: inOrder(...adds("a")),
      },
      steps: [step("a", { fallbackModels: ["scripted/dead", "scripted/spare"] })],
    });

    const { exitCode, stdout } = await box.archer([PRD]);

    expect(stdout).toMatch(/retrying in (1h 00m|\d\dm \d\ds): .*Slow down/);
    expect(exitCode).toBe(0);
    expect(box.filesIn("HEAD")).toEqual(["a.txt", "first.txt"]);
    expect(box.metadata().steps[0].model).toBe("scripted/spare");
  });

  test("the timeout ends a model that never answers", async () => {
    const box = await pipelineSandbox({
      opencode,
      scripts: { a: inOrder(HANG) },
      steps: [step("a", { timeout: "1s", maxAttempts: 1 })],
    });
    expect(await box.archer([PRD])).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("timeout of 1s") });
  });

  test("a rate limit without end is on screen, and the timeout ends it", async () => {
    const limited = { status: 429, message: "Slow down" };
    const box = await pipelineSandbox({
      opencode,
      scripts: { a: inOrder(limited) },
      steps: [step("a", { timeout: "8s", maxAttempts: 1 })],
    });

    const { exitCode, stdout, stderr } = await box.archer([PRD]);

    expect(stdout).toMatch(/retrying in \d+s: .*Slow down/);
    expect([exitCode, stderr]).toEqual([1, expect.stringMatching(/timeout of 8s/)]);
  });

  test("a subagent that spends without end is stopped by the budget, and the run resumes with a higher one", async () => {
    const quarter = { prompt_tokens: 0, completion_tokens: 62_500 };
    const box = await pipelineSandbox({ opencode, scripts: { a: [] } });
    box.model.scripts.a = ({ text }) =>
      text.includes("You are the step")
        ? { tools: [["task", { description: "Dig", prompt: "Dig on", subagent_type: "general" }]] }
        : { ...shell(`echo ${Math.random()}`), usage: quarter };

    const stopped = await box.archer([PRD, "--max-cost", "0.6"]);
    expect(stopped).toMatchObject({
      exitCode: 1,
      stderr: expect.stringMatching(/past its limit of \$0\.60[^]*--max-cost/),
    });
    const spent = box.metadata().usage.cost;
    expect(spent).toBeGreaterThanOrEqual(0.75);
    expect((await box.archer(["--resume", box.runId()])).exitCode).toBe(2);

    box.model.scripts.a = inOrder(write("a.txt"), { ...report("Add a"), usage: quarter });
    expect((await box.archer(["--resume", box.runId(), "--max-cost", "50"])).exitCode).toBe(0);
    expect(box.metadata().usage.cost).toBeGreaterThan(spent + 0.25);
  });

  test.each(["SIGINT", "SIGTERM", "SIGKILL"] as const)(
    "after %s in mid-command nothing is left, and the step goes on in its session",
    async (signal) => {
      const box = await pipelineSandbox({ opencode, scripts: { a: adds("a"), b: [] } });
      box.model.scripts.b = inOrder(
        write("b.txt"),
        shell("nohup sleep 600 >/dev/null 2>&1 & echo made > made.txt; sleep 600"),
        report("Add b"),
      );
      const running = box.archer([PRD, "--yolo"]);
      await expect.poll(() => box.git("status", "--porcelain")).toContain("made.txt");
      const second = await box.archer([PRD, "--include-dirty"]);
      expect(second).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(`Run ${box.runId()} is at work`) });

      running.kill(signal);
      expect((await running).exitCode).toBe(signal === "SIGKILL" ? undefined : 130);
      await expect.poll(box.processes).toEqual([]);
      expect((await box.archer(["runs"])).stdout).toContain("Interrupted");
      const { session } = box.metadata().steps[1];

      expect((await box.archer(["--resume", box.runId()])).exitCode).toBe(0);
      expect(box.subjects()).toEqual(["archer(a): Add a", "archer(b): Add b"]);
      expect(box.filesIn("HEAD")).toEqual(["b.txt", "made.txt"]);
      expect(box.metadata().steps[1].session).toEqual(session);
      expect(box.requestsOf("b").at(-1)!.last).toContain("You were interrupted");
    },
  );

  test("a server that dies in mid-step is started again", async () => {
    const box = await pipelineSandbox({ opencode, scripts: { a: [] } });
    const killServer = () => {
      for (const pid of box.serverPids()) process.kill(pid, "SIGKILL");
      return HANG;
    };
    box.model.scripts.a = inOrder(write("a.txt"), killServer, report("Add a"));

    expect((await box.archer([PRD])).exitCode).toBe(0);
    expect(box.subjects()).toEqual(["archer(a): Add a"]);
  });

  test("a context overflow gets a new session with the inputs and the work so far", async () => {
    const overflow = { status: 400, message: "This model's maximum context length is 400000 tokens." };
    const box = await pipelineSandbox({ opencode, scripts: { a: [] } });
    box.model.scripts.a = ({ text, turn, tools }) => {
      if (tools.length > 0 && text.includes("last attempt failed")) return report("Add a");
      return turn === 0 && tools.length > 0 ? write("a.txt") : overflow;
    };

    expect((await box.archer([PRD])).exitCode).toBe(0);
    expect(box.model.requests.at(-1)).toMatchObject({
      turn: 0,
      text: expect.stringMatching(/uncommitted work[^]*a\.txt[^]*ran out of context/),
    });
    expect(box.subjects()).toEqual(["archer(a): Add a"]);
  });
});

test("a kill between a commit and its record neither repeats nor skips the step", async () => {
  const box = await pipelineSandbox({ scripts: { a: adds("a"), b: adds("b") } });
  box.write(
    ".git/hooks/reference-transaction",
    '#!/bin/sh\n[ "$1" = committed ] || exit 0\nrm "$0"\nkill -9 "$(cat ../pid)"\n',
    0o755,
  );
  const running = box.archer([PRD]);
  box.write("../pid", String(running.pid));
  expect((await running).signal).toBe("SIGKILL");
  expect([box.subjects().length, box.runFile("events.jsonl").includes("step.finished")]).toEqual([1, false]);
  writeFileSync(box.runPath("events.jsonl"), '{"type":"step.fini', { flag: "a" });

  expect((await box.archer(["--resume", box.runId()])).exitCode).toBe(0);
  expect(box.subjects()).toEqual(["archer(a): Add a", "archer(b): Add b"]);
  expect(box.requestsOf("a")).toHaveLength(2);
  expect(box.git("status", "--porcelain")).toBe("");
  expect(box.events().at(-1).type).toBe("run.ended");
});

test("a step whose commit the user has taken away is redone, and one that they amended is not", async () => {
  const box = await pipelineSandbox({
    scripts: { a: adds("a"), b: adds("b"), c: inOrder({ status: 401 }, ...adds("c")) },
  });
  expect((await box.archer([PRD])).exitCode).toBe(1);
  box.git("reset", "-q", "--hard", "HEAD~1");
  box.write("a.txt", "amended");
  box.git("commit", "-qa", "--amend", "--no-edit");

  expect((await box.archer(["--resume", box.runId()])).exitCode).toBe(0);
  expect(box.subjects()).toEqual(["archer(a): Add a", "archer(b): Add b", "archer(c): Add c"]);
  expect(box.metadata().steps[0].commits).toEqual([box.git("rev-parse", "HEAD~2")]);
  expect(box.requestsOf("a")).toHaveLength(2);
});

test.runIf(process.platform === "linux")(
  "a journal that cannot grow fails the run clearly, and it resumes",
  async () => {
    const box = await pipelineSandbox({ scripts: { a: [] } });
    const limitFileSize = async () => {
      const size = Buffer.byteLength(box.runFile("events.jsonl")) + 40;
      await execa("prlimit", ["--pid", String(running.pid), `--fsize=${size}`]);
      return write("b.txt");
    };
    box.model.scripts.a = inOrder(write("a.txt"), limitFileSize, write("b.txt"), report("Add a"));
    const running = box.archer([PRD]);

    expect(await running).toMatchObject({ exitCode: 1, stderr: expect.stringMatching(/Could not write to .*EFBIG/) });
    expect(box.metadata().id).toBe(box.runId());
    box.model.scripts.a = inOrder(write("b.txt"), report("Add a"));
    expect((await box.archer(["--resume", box.runId()])).exitCode).toBe(0);
    expect(box.filesIn("HEAD")).toEqual(["a.txt", "b.txt"]);
  },
);

test.runIf(process.platform === "linux")("a config that cannot be written whole is not written at all", async () => {
  const box = await pipelineSandbox({ scripts: { a: [] } });
  const command = ["--fsize=100", process.execPath, ARCHER_PATH, "config", "init"];

  const { exitCode, stderr } = await execa("prlimit", command, { cwd: box.repo, env: box.env, reject: false });

  expect([exitCode, stderr]).toEqual([2, expect.stringContaining("EFBIG")]);
  expect(box.git("status", "--porcelain", "-uall")).toBe("");
});
