import { existsSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { adds, pipelineSandbox, report, shell, step, write, type Turn } from "../../support/scenes.ts";
import { createTerminal, KEYS } from "../../support/terminal.ts";
import { standIn } from "./stand-in.ts";

const PRD = "# Greet in 中文\n\n- [ ] There is a greeting\n";
const ESCAPES = "\x1b]0;owned\x07\x1b[2J";

test("a whole run: questions, the modes, a resize, a gate with an app, and the finish screen", async () => {
  const findings = [{ id: "F1", severity: "high", title: "The greeting leaks", status: "open" }];
  const criteria = [{ id: "AC1", met: true, evidence: ["文档/hello.txt:1"] }];
  const box = await pipelineSandbox({
    steps: [step("build"), "human-review", step("audit", { agent: "security" })],
    config: { checks: ["true"] },
    scripts: {
      build: [
        shell("greeter first"),
        shell("greeter second"),
        write("文档/hello.txt", "你好\n"),
        { text: `# Greets\n\nIt **says** ${ESCAPES} hello.` },
      ],
      audit: [report("One leak", { findings, criteria })],
    },
  });
  const [greeted, opened] = [join(box.root, "greeted"), join(box.root, "opened")];
  standIn(box, "greeter", `echo "$1" >> ${greeted}`);
  standIn(box, "app", "trap 'echo the app is down; exit' TERM; echo the app is up; sleep 600 & wait");
  standIn(box, "tmux", `echo "$@" > ${opened}; cat "$5" >> ${opened}`);
  standIn(box, "lazygit", "exit 1");
  const terminal = createTerminal(box, [PRD, "--app-run-command", "app"], { env: { ARCHER_TERMINAL: "tmux" } });

  expect(await terminal.waitFor("o once")).toMatch(/build asks for permission[^]*greeter first/);
  expect(terminal.seen.bells).toBe(1);
  terminal.press("o");
  await terminal.waitFor(/│ {3}greeter second[^]*o once/);
  expect(box.read(greeted)).toBe("first\n");

  terminal.resize(200, 60);
  await terminal.until(() => terminal.lines()[58]?.length === 200);
  expect(terminal.text()).toContain("AC1 There is a greeting");
  terminal.press(KEYS.shiftTab.repeat(4));
  await terminal.waitFor("Permissions: off (asks) → auto-accept");

  await terminal.waitFor("[a]pprove");
  expect(box.read(greeted)).toBe("first\nsecond\n");
  const modes = (type: string) => box.events().flatMap((event) => (event.type === type ? event.mode : []));
  expect([modes("mode.announced"), modes("mode.changed")]).toEqual([["auto", "smart", "off", "auto"], ["auto"]]);
  expect(terminal.leftovers()).toEqual([]);
  terminal.press("s", KEYS.enter);
  await terminal.waitFor("the app is up");
  terminal.press("a", KEYS.enter);

  const finish = await terminal.waitFor("Needs attention");
  expect(finish).toContain("Open finding F1 (high) The greeting leaks");
  expect(finish).toMatch(/✓ true +passes[^]*! F1 high[^]*✓ AC1 There is a greeting +文档\/hello.txt:1/);

  terminal.resize(80, 24);
  terminal.press("j", "z");
  expect(await terminal.waitFor("It says ␛]0;owned␇␛[2J hello.")).toMatch(/done · [\w ]+ · scripted\/build/);
  terminal.press(KEYS.tab);
  await terminal.waitFor("1 +你好");
  terminal.press("z", "g");
  await terminal.waitFor(/git log --graph --decorate --stat[^]*archer\(build\): Greets/);

  terminal.press("q", "o");
  await terminal.waitFor("Opened the session of build");
  const [commandLine, ...script] = box.read(opened).split("\n");
  const password = /PASSWORD='?([^'\n]+)/.exec(script.join("\n"))![1]!;
  expect(script.join("\n")).toContain(box.metadata().steps[0].session.id);
  expect(commandLine + terminal.seen.output).not.toContain(password);

  terminal.press("x");
  await terminal.waitFor("Dismiss F1");
  terminal.press("it is meant to be public", KEYS.enter);
  await terminal.waitFor("✓ Done ─");
  terminal.press("F", "y");
  await terminal.waitFor("Enter close");
  terminal.press(KEYS.enter, "q");

  expect(await terminal.exited()).toBe(0);
  expect(terminal.text()).toMatch(/the app is down[^]*Squashed into[^]*Done: Greet in 中文/);
  expect(terminal.leftovers()).toEqual([]);
  expect(terminal.seen.output).not.toContain("\x1b]0;owned");
  expect(box.subjects()).toEqual([expect.not.stringContaining("archer(")]);
  expect(existsSync(commandLine!.split(" ").at(-1)!)).toBe(false);
  await expect.poll(box.processes).toEqual([terminal.shellPid]);
});

test("parallel steps ask in turn, a stray key approves nothing, and a step is dropped after a confirmation", async () => {
  const box = await pipelineSandbox({
    steps: [{ parallel: [step("left"), step("right")] }],
    scripts: { left: [shell("greeter left"), ...adds("left")], right: [shell("greeter right"), ...adds("right")] },
  });
  const greeted = join(box.root, "greeted");
  standIn(box, "greeter", `echo "$1" >> ${greeted}`);
  standIn(box, "lazygit", '[ -n "$1" ] || { echo "lazygit in $PWD"; read -r line; }');
  const terminal = createTerminal(box, [PRD], { columns: 160, rows: 40 });

  const both = await terminal.waitFor(/1 more[^]*o once/);
  expect(both).toMatch(/╭─ left .*╭─ right /);
  const first = /(left|right) asks for permission/.exec(both)![1]!;
  const second = first === "left" ? "right" : "left";
  // The second `o` finds the next question there already.
  terminal.press("o", "o");
  await terminal.waitFor(new RegExp(`${second} asks for permission[^]*o once`));
  terminal.click("n reject with a note");
  await terminal.waitFor(`Tell ${second} why`);
  terminal.press("once is enough", KEYS.enter);

  await terminal.waitFor("Unverified");
  expect(box.read(greeted)).toBe(`${first}\n`);
  expect(box.requestsOf(second).at(-1)!.text).toContain("once is enough");

  terminal.click("✓ left");
  await terminal.waitFor("The report on: Add left");
  terminal.press("o");
  expect(await terminal.waitFor("h open it here")).toMatch(/sh \S+session-1/);
  terminal.press(KEYS.ctrlC, "g");
  await terminal.waitFor(`lazygit in ${box.repo}`);
  terminal.press(KEYS.enter);
  await terminal.waitFor("Unverified");

  terminal.press("D");
  await terminal.waitFor("Drop left?");
  terminal.press(KEYS.enter, "n");
  await terminal.waitForGone("Drop left?");
  expect(box.subjects()).toHaveLength(2);
  terminal.press("D", "y");
  await terminal.waitFor(/Dropped left[^]*Enter close/);
  terminal.press(KEYS.enter, KEYS.escape);
  expect(await terminal.exited()).toBe(0);
  expect(box.subjects()).toEqual(["archer(right): Add right"]);
  expect(terminal.leftovers()).toEqual([]);
});

test("always, reject, a click and a dismissal reach the live run, and a failed step is then selected", async () => {
  const findings = ["Slow", "Loud"].map((title, index) => ({
    id: `F${index + 1}`,
    severity: "low",
    title,
    status: "open",
  }));
  let fail!: (turn: Turn) => void;
  const failure = new Promise<Turn>((settle) => (fail = settle));
  const box = await pipelineSandbox({
    scripts: {
      one: [shell("greeter a"), shell("greeter a"), shell("waver b"), report("Greeted", { findings })],
      two: () => failure,
    },
  });
  const [greeted, opened] = [join(box.root, "greeted"), join(box.root, "opened")];
  for (const name of ["greeter", "waver"]) standIn(box, name, `echo "$1" >> ${greeted}`);
  standIn(box, "ghostty", `cat "$3" > ${opened}`);
  const terminal = createTerminal(box, [PRD], { rows: 40, env: { ARCHER_TERMINAL: "ghostty" } });

  await terminal.waitFor("a always");
  terminal.press("a");
  await terminal.waitFor(/│ {3}waver b[^]*r reject/);
  terminal.press("r");
  await terminal.waitFor(/❯ . two[^]*working with scripted\/two/);
  await expect.poll(() => box.requestsOf("two")).toHaveLength(1);
  expect(box.read(greeted)).toBe("a\na\n");

  terminal.press("x", "j", KEYS.enter);
  await terminal.waitFor("Dismiss F2");
  terminal.press("it is meant to be", KEYS.enter);
  await terminal.waitFor("Dismissed F2: it is meant to be");

  terminal.click("✓ one");
  await terminal.waitFor("Opened the session of one");
  await expect.poll(() => box.read(opened)).toContain(box.metadata().steps[0].session.id);
  // The footer's far end, where no hint is.
  terminal.press("j", "\x1b[<0;79;40M\x1b[<0;79;40m");
  await terminal.waitFor("Opened the session of two");

  fail({ status: 401, message: "Bad key" });
  expect(await terminal.waitFor("✗ Failed")).toMatch(/❯ ✗ two[^]*Bad key/);
  terminal.press(KEYS.ctrlC);
  expect(await terminal.exited()).toBe(1);
  expect(terminal.leftovers()).toEqual([]);
});

test("--help and a plain run do not load the terminal library", async () => {
  const box = await pipelineSandbox({ scripts: { one: adds("one") } });
  const withLibrary = readdirSync("dist").filter(
    (file) => file.endsWith(".js") && box.read(resolve("dist", file)).includes("?1049h"),
  );
  expect(withLibrary).not.toEqual([]);
  for (const args of [["--help"], [PRD]]) {
    const { exitCode, stderr } = await box.archer(args, { env: { NODE_DEBUG: "esm" } });
    expect([exitCode, stderr.includes("archer.js")]).toEqual([0, true]);
    expect(withLibrary.filter((file) => stderr.includes(file))).toEqual([]);
  }
});

type Terminal = ReturnType<typeof createTerminal>;

async function startThinking() {
  const box = await pipelineSandbox({ scripts: { build: [{ hang: true }] } });
  const terminal = createTerminal(box, [PRD]);
  await terminal.waitFor("thinking");
  return { box, terminal };
}

test.each([
  ["two Ctrl+C", "running", (terminal: Terminal) => terminal.press(KEYS.ctrlC, KEYS.ctrlC)],
  ["SIGTERM", "interrupted", (terminal: Terminal) => process.kill(terminal.seen.pid, "SIGTERM")],
])("after %s the terminal is as it was and nothing runs", async (_, recorded, interrupt) => {
  const { box, terminal } = await startThinking();
  interrupt(terminal);
  expect(await terminal.exited()).toBe(130);
  expect(terminal.leftovers()).toEqual([]);
  expect(terminal.text()).toContain(`archer --resume ${box.runId()}`);
  expect(box.metadata().status).toBe(recorded);
  await expect.poll(box.processes).toEqual([terminal.shellPid]);
});

test("closing the window stops the run in good order", async () => {
  const { box, terminal } = await startThinking();
  terminal.close();
  await expect.poll(box.processes).toEqual([]);
  expect(box.metadata().status).toBe("interrupted");
});

test("Ctrl+C at a gate ends the run without another screen", async () => {
  const box = await pipelineSandbox({ steps: [step("build"), "human-review"], scripts: { build: adds("a") } });
  const terminal = createTerminal(box, [PRD]);
  await terminal.waitFor("[a]pprove");
  const shown = terminal.seen.output.length;
  terminal.press(KEYS.ctrlC);
  expect(await terminal.exited()).toBe(130);
  expect(terminal.seen.output.slice(shown)).not.toContain("\x1b[?1049h");
  expect(terminal.leftovers()).toEqual([]);
});
