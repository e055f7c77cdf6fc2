import { pathToFileURL } from "node:url";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { starterConfig } from "../../core/config/authoring/index.ts";
import { configFolders, GLOBAL, PROJECT } from "../support/config-folders.ts";
import { startConfigServer } from "../support/config-server.ts";

const STEPS = "pipelines:\n  p:\n    steps:";

async function setUp(files = {}, models = async () => []) {
  const box = configFolders(files);
  const server = await startConfigServer(box.where.env, models);
  onTestFinished(server.stop);
  const editor = server.editor(box.path(PROJECT));
  const at = async (text, method) => editor.type(text).then(() => editor.ask(method));
  const offered = async (text) => (await at(text, "completion"))?.items.map(({ textEdit }) => textEdit.newText) ?? [];
  return { box, server, editor, at, offered };
}

test("marks the loader's mistakes while typing, and offers their fixes", async () => {
  const { box, server, editor } = await setUp();
  const diagnostics = await editor.type("permissions:\r\n  denny: [x]\r\nagents:\r\n  docs:\r\n");
  const range = { start: { line: 1, character: 2 }, end: { line: 1, character: 7 } };
  expect(diagnostics).toMatchObject([
    { range, message: 'Unknown key "denny". Did you mean "deny"?' },
    { range: { start: { line: 3 } } },
  ]);
  expect(await editor.ask("codeAction", { range, context: { diagnostics } })).toMatchObject([
    { edit: { changes: { [editor.uri]: [{ range, newText: "deny" }] } } },
    {
      command: {
        command: "archer.createPrompt",
        arguments: [{ path: box.path("repo/.archer/agents/docs.md"), agent: "docs" }],
      },
    },
  ]);

  box.write("repo/.archer/agents/docs.md", "Write docs.");
  await server.filesChanged();
  await expect.poll(editor.diagnostics).toHaveLength(1);

  expect(await editor.type('defaults: { pipeline: mine }\npermissions: { allow: ["*"] }')).toHaveLength(2);
  const global = server.editor(box.path(GLOBAL));
  expect(await global.type('pipelines: { mine: { steps: [tests] } }\npermissions: { allow: ["*"] }')).toEqual([]);
  await expect.poll(editor.diagnostics).toMatchObject([{ message: expect.stringContaining("lets any command run") }]);
});

test("completes keys and names in a half-typed file", async () => {
  const { offered } = await setUp({ [GLOBAL]: "agents: { docs: {} }", "home/.archer/agents/docs.md": "Write docs." });
  const cases = [
    ["|", ["version: ", "defaults:", "agents:"], ["model: "]],
    ["version: 1\nper|\nchecks: []", ["permissions:"], ["version: ", "checks: "]],
    ["defaults:\n  |", ["model: ", "maxCost: "], ["defaults:"]],
    ["defaults:\r\n  model: a/b\r\n  max|\r\n  timeout: 1h\r\n", ["maxAttempts: "], ["model: ", "timeout: "]],
    ["defaults:\n  mo|dle: a/b", ["model"], []],
    ["defaults:\n  pipeline: |\npipelines: { p: { steps: [tests] } }", ["fast", "p"], []],
    ["agents:\n  |", ["security:", "docs:"], ["human-review:", "archer0cursor:"]],
    ["agents:\n  docs: { readOnly: | }", ["true", "false"], []],
    [`${STEPS}\n      - |`, ["implementer", "docs", "human-review", "agent: ", "parallel: "], []],
    [`${STEPS} [implementer, te|`, ["tests"], ["agent: "]],
    [`${STEPS} [\n      implementer,\n      |\n    ]`, ["tests"], ["agent: "]],
    [`${STEPS}\n      - parallel: [|]`, ["tests"], ["human-review"]],
    [`${STEPS}\n      - { agent: "se|" }`, ["security"], []],
    [`${STEPS}\n      - { agent: tests, |`, ["model: ", "when:"], ["agent: ", "parallel: "]],
    [`${STEPS}\n      - agent: tests\n        |\n      - design`, ["reports: "], ["agent: ", "tests"]],
    [`${STEPS}\n      - { agent: tests, reports: | }`, ["previous", "all", "none"], []],
    [
      `${STEPS}\n      - adversarial\n      - { agent: tests, reports: [|] }\n      - design`,
      ["adversarial", "adversarial-fix"],
      ["tests", "design"],
    ],
    ["defaults:\n  # mo|", [], ["model: "]],
  ];
  for (const [text, wanted, unwanted] of cases) {
    const items = await offered(text);
    expect(items, text).toEqual(expect.arrayContaining(wanted));
    expect(
      items.filter((item) => unwanted.includes(item)),
      text,
    ).toEqual([]);
  }
});

test("answers before the models have arrived, and completes them afterwards", async () => {
  let deliver;
  const list = new Promise((resolve) => (deliver = resolve));
  const { at, offered } = await setUp({}, () => list);
  expect(await at("defaults:\n  model: |", "completion")).toEqual({ items: [], isIncomplete: true });
  deliver([{ id: "local/qwen:8b", name: "Qwen", variants: ["high"] }]);
  await expect
    .poll(() => offered("defaults:\n  fallbackModels: [a/b, |]"))
    .toEqual(["local/qwen:8b", "local/qwen:8b#high"]);
  const { items } = await at("defaults:\n  model: local/qwen:8b#|hi # mine", "completion");
  expect(items[1].textEdit.range).toEqual({ start: { line: 1, character: 9 }, end: { line: 1, character: 25 } });
});

test("explains keys and a step's model, leads to prompts, and offers to run each pipeline", async () => {
  const { box, at } = await setUp({ [GLOBAL]: "defaults: { model: a/mine }", "repo/.archer/agents/tests.md": "Test." });
  const hover = async (text) => (await at(text, "hover")).contents.value;
  expect(await hover("defaults:\n  time|out: 1h")).toMatch(/one attempt may take.*Default: 2h/);
  expect(await hover(`${STEPS} [{ parallel: [tests, des|ign] }]`)).toMatch(
    /design-polisher[^]*a\/mine\*\* \(defaults.model, global config\)/,
  );
  expect(await hover(`${STEPS} [{ agent: tests, di|ff: true, model: a/step }]`)).toContain("a/step");
  expect(await hover('agents:\n  te|sts: { description: "![x](https://example.invalid/x)" }')).toContain("\\!\\[x\\]");

  expect((await at(`${STEPS} [te|sts]`, "definition")).uri).toBe(
    pathToFileURL(box.path("repo/.archer/agents/tests.md")).href,
  );
  expect((await at("agents:\n  secu|rity:", "definition")).uri).toBe("archer-prompt:/security-auditor.md");
  expect(await at(`${STEPS} [human-re|view]`, "definition")).toBeNull();

  expect(await at(`${STEPS} [tests]`, "codeLens")).toMatchObject([
    {
      range: { start: { line: 1 } },
      command: { command: "archer.runPrd", arguments: [{ pipeline: "p", folder: box.path("repo") }] },
    },
    { command: { command: "archer.dryRun" } },
  ]);
});

test("answers every request, wherever the typing has stopped", async () => {
  const { editor } = await setUp();
  const whole = `${starterConfig("project").replaceAll(/^ *#.*\n/gm, "")}      - { parallel: [{ agent: tests, name: "b", when: { changed: ['*'] } }] }\n`;
  const places = fc.integer({ min: 0, max: whole.length });
  const property = fc.asyncProperty(places, fc.nat(60), async (cursor, gap) => {
    await editor.type(`${whole.slice(0, cursor)}|${whole.slice(cursor + gap)}`);
    await expect(
      Promise.all(["completion", "hover", "definition", "codeLens"].map((method) => editor.ask(method))),
    ).resolves.toHaveLength(4);
  });
  await fc.assert(property, { numRuns: 150 });
});
