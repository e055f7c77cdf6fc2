import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { OPENCODE_VERSIONS } from "../support/sandbox.ts";
import { adds, inOrder, pipelineSandbox, report, shell, step, write, type Turn } from "../support/scenes.ts";
import { createTerminal } from "../support/terminal.ts";

const ARGS = ["Add a page", "--no-tui"];
const SIZE = { columns: 160, rows: 200 };
const times = (text: string, count: number) => new RegExp(`(${text}[^]*){${count}}`);

describe.each(OPENCODE_VERSIONS)("on OpenCode %i", (opencode) => {
  test("questions take once, always and reject with a note", async () => {
    const commands = ["touch once.txt", "touch always.txt", "touch always.txt", "rm README.md"];
    const box = await pipelineSandbox({ opencode, scripts: { a: [...commands.map(shell), report("Add files")] } });
    const terminal = createTerminal(box, ARGS, SIZE);

    await terminal.waitFor("approve? [o]nce, [a]lways, [r]eject >");
    terminal.press("\r", "a bad idea\r", "o\r");
    await terminal.waitFor(/touch always\.txt[^]*approve\?/);
    terminal.press("a\r");
    await terminal.waitFor(/rm README\.md[^]*approve\?/);
    terminal.press("r We need that file\r");

    expect(await terminal.exited()).toBe(0);
    expect(box.events().filter(({ type }) => type === "question.asked")).toHaveLength(3);
    expect(box.filesIn("HEAD")).toEqual(["always.txt", "once.txt"]);
    expect(box.model.requests.at(-1)!.last).toContain("We need that file");
  });

  test("a gate commits hand edits, sends notes to the step before, ends the app, and asks again after each abort", async () => {
    const box = await pipelineSandbox({
      opencode,
      scripts: { a: [...adds("a"), write("a.txt", "louder\n"), report("Make it louder")], b: adds("b") },
      steps: [step("a"), "human-review", step("b")],
    });
    box.write("../bin/flutter", '#!/bin/sh\necho "$@" > ../emulator\n', 0o755);
    const env = { PATH: `${join(box.root, "bin")}:${box.env.PATH}` };
    const app = [
      "--app-run-command",
      "echo APP-$((1+1))-UP; nohup sleep 600 >/dev/null & sleep 600",
      "--emulator",
      "Pixel_8",
    ];
    const first = createTerminal(box, [...ARGS, ...app], { ...SIZE, env });

    await first.waitFor(/The report on: Add a[^]*added +a\.txt[^]*review\?/);
    first.press("s\r");
    await first.waitFor("APP-2-UP");
    expect(box.read("../emulator")).toBe("emulators --launch Pixel_8\n");
    box.write("by-hand.txt", "mine");
    first.press("n\r", "a.txt:1 Say it louder\r", "And mind the tone\r", "\r");
    await first.waitFor(times("your review ──", 2));
    expect(box.requestsOf("a")[2]!.last).toMatch(/mind the tone[^]*a\.txt:1[^]*a\.txt[^]*Say it louder/);
    await first.waitFor(/Make it louder[^]*review\?/);
    first.press("q\r");
    expect(await first.exited()).toBe(130);

    const second = createTerminal(box, ["--resume", box.runId(), "--no-tui"], SIZE);
    await second.waitFor("review?");
    second.press("\u0003");
    expect(await second.exited()).toBe(130);

    box.write("between.txt", "mine");
    const third = createTerminal(box, ["--resume", box.runId(), "--no-tui"], SIZE);
    await third.waitFor("review?");
    third.press("a\r");
    expect(await third.exited()).toBe(0);

    const byHand = "archer(human-review): changes made in review";
    expect(box.subjects()).toEqual([
      "archer(a): Add a",
      byHand,
      "archer(a): Make it louder",
      byHand,
      "archer(b): Add b",
    ]);
    expect(box.runFile("reports/a.md")).toMatch(/^# Add a[^]*# Make it louder/);
    expect(box.requestsOf("b")[0]!.text).toMatch(/report on: Add a[^]*Changes requested[^]*mind the tone[^]*Approved/);
    for (const terminal of [first, second, third]) terminal.close();
    await expect.poll(box.processes).toEqual([]);
  });
});

test("at a gate the app starts by itself and keeps off the prompt, and a take-over ends with the answer", async () => {
  let release!: (turn: Turn) => void;
  let resume!: (turn: Turn) => void;
  const released = new Promise<Turn>((settle) => (release = settle));
  const resumed = new Promise<Turn>((settle) => (resume = settle));
  const heed = () => {
    resume(write("late.txt"));
    return { ...write("heeded.txt"), delayMs: 500 };
  };
  const box = await pipelineSandbox({
    scripts: {
      a: inOrder(write("a.txt"), () => released, heed, report("Heed the notes")),
      me: inOrder(write("mine.txt"), () => resumed, { text: "Too late" }),
    },
    steps: [step("a"), "human-review"],
  });
  const app = String.raw`printf '\033[2Jup\n'; until [ -f mine.txt ]; do sleep 0.1; done; echo reloaded; touch ../said; sleep 600`;
  const flags = ["--app-run-command", app, "--interactive-model", "scripted/me", "--interactive-variant", "high"];
  const terminal = createTerminal(box, [...ARGS, ...flags], { columns: 120, rows: 50 });

  await terminal.waitFor("write a.txt");
  terminal.press("approve\r");
  await terminal.waitFor(/^approve$/m);
  release(report("Add a"));
  expect(await terminal.waitFor("review?")).not.toContain("```archer");
  terminal.press("d");
  await terminal.waitFor(/report on: Add a[^]*Starting the app[^]*\napp │ up\nreview\? .* > d$/m);
  terminal.press("\r");
  await terminal.waitFor(/^\+a\.txt\nreview\?/m);

  terminal.press("t\r");
  await terminal.waitFor(/Archer-Review.*me/);
  terminal.press("Do it");
  await terminal.waitFor("Do it");
  terminal.press("\r");
  await expect.poll(() => existsSync(join(box.root, "said"))).toBe(true);
  await expect.poll(() => box.requestsOf("me")).toHaveLength(2);
  expect(terminal.seen.output).not.toContain("m reloaded");
  expect(box.requestsOf("me")[0]!.body.reasoning_effort).toBe("high");
  terminal.press("\u0003");
  await terminal.waitFor(/Back in Archer[^]*app │ reloaded\nreview\?/);

  terminal.press("n\r", "A pasted text\r\rin two paragraphs\r", "\r");
  await terminal.waitFor(/Heed the notes[^]*review\?/);
  expect(box.requestsOf("a")[2]!.last).toContain("A pasted text\n\nin two paragraphs");
  expect([box.filesIn("HEAD~1"), box.filesIn("HEAD")]).toEqual([["mine.txt"], ["heeded.txt"]]);
  expect(existsSync(join(box.repo, "late.txt"))).toBe(false);
  terminal.close();
  await expect.poll(box.processes).toEqual([]);
  expect(box.metadata().status).toBe("interrupted");
});

test("a dirty tree and missing models are offered their cures, and an interrupted step can be committed as it is", async () => {
  const box = await pipelineSandbox({
    scripts: { a: inOrder(write("a.txt"), { hang: true }), b: adds("b") },
    steps: [step("a", { model: "openai/gpt-5.5#xhigh" }), step("b")],
  });
  box.write("mine.txt", "mine");
  const first = createTerminal(box, ARGS, SIZE);
  await first.waitFor(/mine\.txt[^]*\[i\]nclude/);
  first.press("i\r");
  await first.waitFor(/does not offer openai\/gpt-5\.5#xhigh[^]*1 +scripted\/a[^]*>/);
  first.press("1\r");
  await expect.poll(() => box.requestsOf("a").length).toBe(2);
  first.press("\u0003");
  expect(await first.exited()).toBe(130);
  expect(first.text()).toMatch(/The unfinished work of a is kept, uncommitted: .*a\.txt/);
  expect(existsSync(join(box.repo, "a.txt"))).toBe(true);

  const second = createTerminal(box, ["--resume", box.runId(), "--no-tui"], SIZE);
  await second.waitFor("[c]ommit that work");
  second.press("c\r");

  expect(await second.exited()).toBe(0);
  expect([box.filesIn("HEAD~1"), box.filesIn("HEAD")]).toEqual([["a.txt", "mine.txt"], ["b.txt"]]);
  expect(box.runFile("SUMMARY.md")).toContain("The work of a was committed unfinished");
  expect(box.requestsOf("a")).toHaveLength(2);
});

test("hand edits that the hook refused at a gate are committed by the resume, also without a terminal", async () => {
  const box = await pipelineSandbox({
    scripts: { a: adds("a"), b: adds("b") },
    steps: [step("a"), "human-review", step("b")],
  });
  box.write(".git/hooks/pre-commit", "#!/bin/sh\ntest ! -f hand.txt\n", 0o755);
  const terminal = createTerminal(box, ARGS, SIZE);
  await terminal.waitFor("review?");
  box.write("hand.txt", "mine");
  terminal.press("a\r");
  expect(await terminal.exited()).toBe(1);

  expect((await box.archer(["--resume", box.runId(), "--no-verify"])).exitCode).toBe(0);
  expect([box.filesIn("HEAD~1"), box.filesIn("HEAD")]).toEqual([["hand.txt"], ["b.txt"]]);
});

test("a wait for OpenCode is shown", async () => {
  const box = await pipelineSandbox({ scripts: { a: [] } });
  box.write("../opencode", "#!/bin/sh\nsleep 600\n", 0o755);
  const terminal = createTerminal(box, ARGS, { env: { ARCHER_OPENCODE: join(box.root, "opencode") } });
  await terminal.waitFor("Waiting for OpenCode to say its version");
  terminal.press("\u0003");
  expect(await terminal.exited()).toBe(130);
});
