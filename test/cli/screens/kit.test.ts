import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "esbuild";
import { beforeAll, expect, test } from "vitest";
import { createTerminal, KEYS } from "../../support/terminal.ts";

let folder = "";

beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), "archer-kit-"));
  const entryPoints = [join(import.meta.dirname, "sample-screen.ts")];
  await build({ entryPoints, outfile: join(folder, "sample.mjs"), bundle: true, platform: "node", format: "esm" });
  return () => rm(folder, { recursive: true });
});

async function openSample(options = {}) {
  const box = { repo: folder, env: { PATH: process.env.PATH } };
  const terminal = createTerminal(box, [], { script: join(folder, "sample.mjs"), ...options });
  await terminal.waitFor("❯ apple");
  return terminal;
}

test("keys, clicks and dialogs work, and the terminal is given back", async () => {
  const terminal = await openSample();
  terminal.click("pear");
  await terminal.waitFor("❯ 文档 pear");
  terminal.press("d");
  await terminal.waitFor("Delete 文档 pear?");
  terminal.press(KEYS.enter, "y");
  await terminal.waitFor("Deleted");

  terminal.press("a", KEYS.enter);
  await terminal.waitFor("A name, please");
  terminal.press("mel", KEYS.tab, "s", KEYS.enter, KEYS.pageDown);
  await terminal.waitFor("21–41 of 100");

  terminal.press("r");
  expect(await terminal.waitFor("Try later.")).toContain("Not ␛[2Jnow");
  terminal.click("Enter close");
  await terminal.waitForGone("Try later.");
  terminal.press("?");
  await terminal.waitFor(/PgDn +scroll down/);
  terminal.press(KEYS.escape);
  await terminal.waitForGone("PgDn");

  terminal.resize(3, 2);
  await terminal.waitForGone("apple");
  terminal.resize(120, 40);
  await terminal.waitFor("120 columns");

  terminal.press("s");
  await terminal.waitFor("type a line");
  expect(terminal.leftovers()).toEqual([]);
  terminal.press("back", KEYS.enter);
  await terminal.waitFor("Fruits");

  terminal.press("q");
  expect(await terminal.exited()).toBe(0);
  expect(terminal.text().trim()).toBe("type a line\nback\napple,plum,melons");
  expect(terminal.leftovers()).toEqual([]);
});

test("the inks follow the terminal's background, which is never painted", async () => {
  const terminal = await openSample({ background: "#000000" });
  const cell = () => terminal.emulator.buffer.active.getLine(0)!.getCell(64)!;
  const green = () => (cell().isFgRGB() ? (cell().getFgColor() >> 8) & 0xff : NaN);
  await terminal.until(() => green() > 170);
  terminal.setBackground("#ffffff");
  await terminal.until(() => green() < 140);
  expect(terminal.seen.output).not.toMatch(/\[(4[0-8]|10[0-7])[;m]/);
});

test("NO_COLOR leaves out every colour", async () => {
  const terminal = await openSample({ env: { NO_COLOR: "1" } });
  expect(terminal.seen.output).not.toMatch(/\[(3[0-8]|9[0-7])[;m]/);
});

test("a crash gives the terminal back, with the error in sight", async () => {
  const terminal = await openSample();
  terminal.press("x");
  expect(await terminal.exited()).toBe(1);
  expect(terminal.text()).toContain("Error: the sample crashed");
  expect(terminal.leftovers()).toEqual([]);
});

test.each([
  ["SIGTERM", 143],
  ["SIGHUP", 129],
])("%s gives the terminal back", async (signal, code) => {
  const terminal = await openSample({ background: null });
  process.kill(terminal.seen.pid, signal);
  expect(await terminal.exited()).toBe(code);
  expect(terminal.leftovers()).toEqual([]);
});
