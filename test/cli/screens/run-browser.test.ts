import { join } from "node:path";
import { expect, test } from "vitest";
import { adds, inOrder, pipelineSandbox, report, write } from "../../support/scenes.ts";
import { createTerminal, KEYS } from "../../support/terminal.ts";

test("a run that Ctrl+C stopped is followed, read and resumed from the browser, and then rewound there", async () => {
  const box = await pipelineSandbox({
    opencode: 1,
    scripts: { one: adds("one"), two: inOrder(write("two.txt"), { hang: true }, report("Add two")) },
  });
  const dashboard = createTerminal(box, ["Add 两个 files"]);
  await dashboard.waitFor("~ two.txt");
  await expect.poll(() => box.requestsOf("two")).toHaveLength(2);
  box.write(join(box.runPath(".."), "20200101-000000-torn", "metadata.json"), "{");

  const browser = createTerminal(box, ["runs", box.runId().slice(-4)], { env: { SHELL: "/bin/sh" } });
  expect(await browser.waitFor("● Running")).toMatch(/1 damaged folder[^]*❯ ● .* Add 两个 files/);
  browser.press(KEYS.enter);
  await browser.waitFor("This run is still running");
  const follower = createTerminal(box, ["runs"]);
  await follower.waitFor("● Running");
  follower.press("s");
  await follower.waitFor("drives this run");

  dashboard.press(KEYS.ctrlC);
  expect(await dashboard.exited()).toBe(130);
  expect(dashboard.text()).toMatch(/Interrupted: Add 两个 files[^]*archer --resume/);
  expect(dashboard.leftovers()).toEqual([]);
  expect(await browser.waitFor("■ Interrupted")).toMatch(/✓ one[^]*■ two/);
  await follower.waitFor("Go on with: archer --resume");
  follower.press(KEYS.ctrlC);
  expect(await follower.exited()).toBe(0);

  browser.press("s");
  await browser.waitFor("Summary");
  browser.press("j");
  await browser.waitFor("The report on: Add one");
  browser.press("q", "/", "nothing", KEYS.enter);
  await browser.waitFor("No run matches");
  browser.press(KEYS.escape);
  await browser.waitFor("1 of 1");

  browser.press("d");
  await browser.waitFor("A shell in the folder");
  browser.press("cat prd.md; exit", KEYS.enter);
  await browser.waitFor("Enter resume");

  browser.press(KEYS.enter);
  expect(await browser.waitFor("g go on")).toMatch(/two was interrupted[^]*two\.txt/);
  browser.press("g");
  await browser.waitFor("Unverified");
  browser.press("q");
  expect(await browser.exited()).toBe(0);
  expect(browser.text()).toMatch(/cat prd\.md; exit\n.*Add 两个 files/);
  expect(browser.leftovers()).toEqual([]);
  expect(box.subjects()).toEqual(["archer(one): Add one", "archer(two): Add two"]);

  const again = createTerminal(box, ["runs"]);
  await again.waitFor("? Unverified");
  again.press("s");
  await again.waitFor("Whole run");
  again.press("j", "j", "R", "y");
  await again.waitFor(/Rewound to before two[^]*Enter close/);
  again.press(KEYS.enter, "q");
  await again.waitFor(/Newest first[^]*■ Interrupted/);
  again.press("q");
  expect(await again.exited()).toBe(0);
  expect(again.text()).toContain("refs/archer/");
  expect(again.leftovers()).toEqual([]);
  expect(box.subjects()).toEqual(["archer(one): Add one"]);
});

test("an empty history says how to get a run", async () => {
  const terminal = createTerminal(await pipelineSandbox({ scripts: { one: [] } }), ["runs"]);
  await terminal.waitFor("No runs yet");
  terminal.press(KEYS.enter, "s", "d", KEYS.ctrlC);
  expect(await terminal.exited()).toBe(0);
  expect(terminal.leftovers()).toEqual([]);
});
