import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { createSandbox } from "../../support/sandbox.ts";
import { createTerminal, KEYS } from "../../support/terminal.ts";

const PROJECT = ".archer/config.yaml";

const MINE = `# Ours, with care
defaults:
    maxAttempts: 3   # flaky provider

pipelines:
    api:
        steps:
            - implementer
            # the expensive one
            - design
            - tests   # last
permissions: {deny: ["stripe *"]}
`.replaceAll("\n", "\r\n");

async function openScreen(box, options = {}) {
  const terminal = createTerminal(box, ["config"], options);
  await terminal.waitFor("Global ─ Project");
  return Object.assign(terminal, {
    /** Goes down from the top to the first row that starts so. A step is indented by two more than a setting. */
    async goTo(label) {
      for (let row = 1; ; row++) {
        terminal.press(row === 1 ? "\x1b[H" : KEYS.down);
        if ((await terminal.waitFor(` ${row} of `)).includes(`❯   ${label} `)) return;
      }
    },
    /** Opens a dialog with a key, and answers it. */
    async answer(key, title, text) {
      terminal.press(key);
      await terminal.waitFor(title);
      terminal.press(KEYS.ctrlU, text, KEYS.enter);
      await terminal.waitForGone(title);
    },
  });
}

test("edits and saves both tabs, with OpenCode's models, and changes only what was edited", async () => {
  const box = await createSandbox({ scripts: { careful: [] }, files: { [PROJECT]: MINE, "src/a.txt": "" } });
  const screen = await openScreen(box, { cwd: join(box.repo, "src") });

  screen.press(KEYS.enter, "caref");
  await screen.waitFor("scripted/careful");
  screen.press(KEYS.tab, KEYS.enter);
  await screen.waitFor(/❯ +model +scripted\/careful/);

  screen.press(KEYS.down, KEYS.enter, "any/first, caref", KEYS.tab, KEYS.enter);
  await screen.waitFor(/❯ +fallbackModels +any\/first, scripted\/careful/);
  screen.press("d");

  await screen.goTo("maxAttempts");
  screen.press(KEYS.enter, KEYS.ctrlU, "0", KEYS.enter);
  await screen.waitFor("It must be a whole number from 1 up.");
  screen.press(KEYS.backspace, "4", KEYS.enter);
  await screen.waitFor(/maxAttempts +4/);

  await screen.goTo("security");
  await screen.answer("t", "security: temperature", "0.1");

  await screen.goTo("  design");
  screen.press(KEYS.shiftDown, KEYS.up);
  await screen.waitFor(/❯ +tests .*\n.* design /);
  await screen.answer("m", "tests: maxAttempts", "5");
  await screen.answer(KEYS.enter, "tests: model", "any/free-text#high");
  await screen.answer("a", "New step in api", "tests");
  await screen.waitFor(/❯ +tests-2 /);
  await screen.goTo("  implementer");
  screen.press("d", "\x1b[F");
  await screen.waitFor(/deny +stripe \*/);

  screen.press(KEYS.tab);
  await screen.waitFor("There is no file yet");
  screen.press(KEYS.enter);
  await screen.answer("a", "New pipeline", "mine");
  await screen.waitFor(/mine.*\n.*❯ +implementer/);
  expect(box.read(PROJECT)).toBe(MINE);
  screen.press("s");
  await screen.waitFor("Saved the global config and the project config");
  screen.press("q");
  expect([await screen.exited(), screen.leftovers()]).toEqual([0, []]);

  expect(box.read(PROJECT).split("\r\n")).toEqual([
    "# Ours, with care",
    "defaults:",
    "    maxAttempts: 4   # flaky provider",
    "    model: scripted/careful",
    "",
    "pipelines:",
    "    api:",
    "        steps:",
    "            - { agent: tests, maxAttempts: 5, model: any/free-text#high }   # last",
    "            - { agent: tests, name: tests-2 }",
    "            # the expensive one",
    "            - design",
    'permissions: {deny: ["stripe *"]}',
    "agents:",
    "    security:",
    "        temperature: 0.1",
    "",
  ]);
  expect(parse(box.read(join(box.home, PROJECT))).pipelines).toMatchObject({
    default: { steps: expect.arrayContaining(["human-review", "adversarial"]) },
    mine: { steps: ["implementer"] },
  });
  await expect.poll(() => box.processes().length).toBe(1); // the terminal's shell
});

test("without OpenCode it offers the catalog, and it saves neither a mistake nor over someone else's change", async () => {
  const catalog = {
    acme: {
      models: {
        big: { name: "Big", reasoning_options: [{ type: "effort", values: [null, "high"] }, { type: "toggle" }] },
        embed: { tool_call: false },
      },
    },
  };
  const server = createServer((request, response) =>
    response.end(request.url === "/api.json" ? JSON.stringify(catalog) : ""),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const box = await createSandbox({ files: { [PROJECT]: MINE } });
  const env = {
    ARCHER_OPENCODE: join(box.root, "no-opencode"),
    OPENCODE_MODELS_URL: `http://127.0.0.1:${server.address().port}`,
    OPENCODE_DISABLE_MODELS_FETCH: "",
  };
  const screen = await openScreen(box, { env });

  screen.press(KEYS.enter);
  expect(await screen.waitFor("acme/big#high")).not.toContain("embed");
  screen.press(KEYS.down, KEYS.enter);
  await screen.waitFor(/model +acme\/big /);

  await screen.goTo("pipeline");
  await screen.answer(KEYS.enter, "defaults.pipeline", "apy");
  await screen.waitFor('Unknown pipeline "apy". Did you mean "api"?');
  screen.press("s");
  await screen.waitFor("That did not work");
  expect(box.read(PROJECT)).toBe(MINE);
  screen.press(KEYS.enter, "d");
  await screen.waitForGone("1 mistake");

  box.write(PROJECT, "defaults: { baseRef: theirs }\n");
  screen.press("q");
  await screen.waitFor("You have unsaved edits");
  screen.press("s");
  await screen.waitFor("meanwhile");
  screen.press(KEYS.enter, "r", "y");
  await screen.waitFor(/baseRef +theirs/);
  screen.press("q");
  expect(await screen.exited()).toBe(0);
  expect(box.read(PROJECT)).toBe("defaults: { baseRef: theirs }\n");
});

test("config init starts either file and overwrites none, and the screen needs a terminal", async () => {
  const box = await createSandbox({ files: { "src/a.txt": "" } });
  expect(await box.archer(["config", "init"], { cwd: join(box.repo, "src") })).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining(join(box.repo, PROJECT)),
  });
  expect(existsSync(join(box.home, PROJECT))).toBe(false);
  box.write(PROJECT, "# mine\n");
  const [again, outside, global, piped] = await Promise.all([
    box.archer(["config", "init"]),
    box.archer(["config", "init"], { cwd: box.root }),
    box.archer(["config", "init", "--global"]),
    box.archer(["config"]),
  ]);
  expect(again).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("exists already") });
  expect(outside).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("--global") });
  expect(piped).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("needs a terminal") });
  expect([global.exitCode, box.read(PROJECT)]).toEqual([0, "# mine\n"]);
  expect(parse(box.read(join(box.home, PROJECT))).pipelines.default.steps).toHaveLength(7);
});
