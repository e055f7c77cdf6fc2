import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { loadConfig } from "../../core/config/index.ts";
import { listPipelines, resolvePlan } from "../../core/pipeline/index.ts";
import { configFolders, GLOBAL, PROJECT } from "../support/config-folders.ts";

const mistakesIn = async (text) =>
  (await configFolders({ [PROJECT]: text }).mistakes()).map((line) => line.replace(`${PROJECT}:`, ""));
const steps = (list) => `pipelines:\n  p:\n    steps: ${list}\n`;

describe("mistakes", () => {
  test("come all at once, from both files, each with its place, its cause and the nearest name", async () => {
    const box = configFolders({
      [GLOBAL]: "permissions:\n  denny: [x]\n",
      [PROJECT]: [
        "defaults:",
        "  maxAttempts: 0",
        "  pipeline: apy",
        "agents:",
        "  docs: { temperature: hot }",
        "pipelines:",
        "  api:",
        "    steps:",
        "      - 7: 8",
        "      - implementor",
        "      - { agent: tests, reports: [security], dif: true }",
        "      - security",
        "      - security",
        "      - { agent: design, name: ../x }",
      ].join("\n"),
    });
    expect(await box.mistakes()).toEqual([
      `${GLOBAL}:2:3: Unknown key "denny". Did you mean "deny"?`,
      `${PROJECT}:2:16: "maxAttempts" must be a whole number from 1 up, not 0.`,
      `${PROJECT}:3:13: Unknown pipeline "apy". Did you mean "api"?`,
      `${PROJECT}:5:3: The agent "docs" has no prompt file. Create .archer/agents/docs.md.`,
      `${PROJECT}:5:24: "temperature" must be a number from 0 to 2, not "hot".`,
      expect.stringContaining(`${PROJECT}:9:9: `),
      `${PROJECT}:10:9: Unknown agent "implementor". Did you mean "implementer"?`,
      `${PROJECT}:11:35: "security" is a later step, so its report does not exist yet.`,
      `${PROJECT}:11:46: Unknown key "dif". Did you mean "diff"?`,
      `${PROJECT}:13:9: The step name "security" is used twice. Give this step another "name".`,
      expect.stringMatching(/:14:32: "name" must be a name that is safe for a file/),
    ]);
    await expect(box.load()).rejects.toMatchObject({
      problem: { position: { path: box.path(GLOBAL), line: 2, column: 3 } },
    });
  });

  test.each([
    ["model: a/b", /^1:1: Unknown key "model". It belongs under "defaults"/],
    ["defaults:\n  checks: []", /^2:3: .* at the top level/],
    ["defaults: { yolo: true }", /Unknown key "yolo". The keys here are model, /],
    ["defaults:\n\tmodel: a/b", /^2:1: .* not with a tab/],
    ["defaults: { model: gpt }", /"model" must be a model, as provider\/model/],
    ["defaults: { timeout: 90 }", /"timeout" must be a duration such as 90s/],
    ["defaults: { timeout: 9999h }", /at most 500h/],
    ["defaults: { maxAttempts: 1.5 }", /whole number/],
    ["defaults: { maxCost: .inf }", /dollars/],
    ["permissions:\n  deny: [“stripe *”]", /^2:10: These are curly quotes/],
    ["defaults:\n  model:a/b\n  timeout: 1h", /^2:3: A key is followed by a colon and a space/],
    ["```yaml\nversion: 1\n", /^1:1: .* Markdown fence/],
    [Buffer.from("# é\nattachments: [café.md]", "latin1"), /^2:15: .* Save the file as UTF-8/],
    ["version: 2", /"version" must be 1, not 2/],
    ["checks: npm test", /"checks" must be a list, each item a command, not "npm test"/],
    ["checks:\n  -\n", /An item of "checks" is empty/],
    ["checks: []\nchecks: []", /^2:1: The key "checks" is given twice/],
    ["checks: []\n---\nchecks: []", /^2:1: A config is one YAML document/],
    ["attachments:\n  - *.md", /^2:5: .* Put it in quotes/],
    ["- a", /must be a mapping/],
    ["agents: { human-review: {} }", /is the gate/],
    ["agents: { tests: {}, test-engineer: {} }", /are the same agent/],
    ["agents: { securty: {} }", /has no prompt file.* Did you mean "security"/],
    ["pipelines:\n  p:\n", /"steps" is missing/],
    ["pipelines: { p: 3 }\ndefaults: { pipeline: p }", /"p" must be a mapping/],
    ["pipelines: { p: { step: [tests] } }", /Did you mean "steps"/],
    [steps("[]"), /"steps" is empty/],
    [steps("[constructor]"), /Unknown agent "constructor"/],
    [steps("[{ agnt: tests }]"), /Did you mean "agent"/],
    [steps("[{ paralel: [tests] }]"), /Did you mean "parallel"/],
    [steps("[{ parallel: [tests], model: a/b }]"), /"parallel" alone/],
    [steps("[{ parallel: [tests, human-review] }]"), /cannot hold a gate/],
    [steps("[{ parallel: [tests, { parallel: [design] }] }]"), /cannot hold a group/],
    [steps("[{ parallel: [tests, { agent: design, reports: [tests] }] }]"), /runs at the same time/],
    [steps("[{ agent: tests, reports: [tests] }]"), /is this step itself/],
    [steps("[design, { agent: tests, reports: [desing] }]"), /Unknown step "desing". Did you mean "design"/],
    [steps("[{ agent: tests, reports: previos }]"), /Did you mean "previous"/],
    [steps("[{ agent: human-review, model: a/b }]"), /A gate takes no "model"/],
    [steps("[tests, { agent: design, name: Tests }]"), /only in case/],
    [steps("[adversarial, { agent: tests, name: adversarial-fix }]"), /taken by the fix rounds/],
    [steps("[{ agent: tests, name: changes-2 }]"), /kept for the changes/],
    [steps("[{ agent: tests, name: NUL }]"), /safe for a file/],
    [steps("[{ agent: tests, when: { changed: [] } }]"), /"changed" is empty/],
    [steps(`[${"human-review, ".repeat(101)}]`), /101 steps, and the limit is 100/],
  ])("%j is refused with its one cause", async (text, cause) => {
    expect(await mistakesIn(text)).toEqual([expect.stringMatching(cause)]);
  });

  test("a file that is too large, a folder, an alias bomb and a misnamed file are refused by name", async () => {
    expect(await mistakesIn(`# ${"x".repeat(1024 * 1024)}`)).toEqual([expect.stringContaining("the limit is 1 MB")]);
    const levels = Array.from({ length: 12 }, (_, n) => `a${n + 1}: &a${n + 1} [${`*a${n}, `.repeat(9)}]`);
    expect(await mistakesIn(["a0: &a0 [x]", ...levels].join("\n"))).toEqual([expect.stringContaining("aliases")]);
    expect(await mistakesIn(`checks: [${"&a x, *a, ".repeat(201)}]`)).toEqual([
      expect.stringContaining("the limit is 200"),
    ]);
    expect((await mistakesIn(`checks: [${"[], ".repeat(2000)}]`)).slice(100)).toEqual(["There may be more."]);
    const box = configFolders({ "repo/.archer/config.yml": "" });
    mkdirSync(box.path(GLOBAL), { recursive: true });
    expect(await box.mistakes()).toEqual([
      `${GLOBAL}:1:1: This is not a regular file.`,
      "repo/.archer/config.yml:1:1: Archer reads config.yaml, not config.yml. Rename this file.",
    ]);
  });

  test("a prompt file whose name is nearly an agent's is not passed over", async () => {
    const names = ["Tests.md", "design.md.txt", "README.md", "security.md"];
    const box = configFolders(Object.fromEntries(names.map((name) => [`repo/.archer/agents/${name}`, "Work."])));
    expect((await box.mistakes()).map((line) => line.replace(/^.*: /, "")).sort()).toEqual([
      "Archer reads design.md, not design.md.txt. Rename this file.",
      "Archer reads tests.md, not Tests.md. Rename this file.",
    ]);
  });

  test("a bad step name is one mistake, and a step's other name leads to it", async () => {
    const steps = ["test-engineer", { agent: "test-engineer", name: "../x", reports: ["tests"] }];
    expect(await mistakesIn(stringify({ pipelines: { a: { steps } } }))).toEqual([
      expect.stringContaining("safe for a file"),
      expect.stringContaining('Did you mean "test-engineer"?'),
    ]);
  });

  test("a megabyte of tiny values, or endless nesting, is refused with its cause", async () => {
    for (const text of [`checks: [${"1, ".repeat(300_000)}]`, `checks:\n${"-\n".repeat(500_000)}`, "]".repeat(1e6)]) {
      expect(await mistakesIn(text)).toEqual([expect.stringContaining("too many keys, items and brackets")]);
    }
    expect(await mistakesIn("[".repeat(20_000) + "]".repeat(20_000))).toEqual([
      expect.stringContaining("nested too deeply"),
    ]);
    expect(await mistakesIn(`permissions:\n  deny:\n${"    - some-tool deploy *\n".repeat(40_000)}`)).toEqual([]);
  });

  test("whatever a file holds, it is refused with positions or all its pipelines resolve", async () => {
    const box = configFolders();
    const word = fc.constantFrom(
      ..."agent name parallel steps reports when changed model tests human-review a/b 1 __proto__".split(" "),
    );
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 4 },
        fc.oneof(word, fc.constantFrom(null, true, 2)),
        fc.array(tie("value"), { maxLength: 3 }),
        fc.dictionary(word, tie("value"), { maxKeys: 3 }),
      ),
    }));
    const texts = fc.oneof(
      fc.array(value, { maxLength: 3 }).map((list) => stringify({ pipelines: { p: { steps: list } } })),
      fc
        .dictionary(fc.constantFrom("defaults", "agents", "pipelines", "permissions", "worktree", "checks"), value)
        .map((data) => stringify(data)),
      fc.string({ unit: fc.constantFrom(..."a:- \n[]{}&*#'\"|?!".split("")) }),
    );
    const property = fc.asyncProperty(texts, async (text) => {
      box.write(PROJECT, text);
      const lines = await box.mistakes();
      for (const line of lines) expect(line).toMatch(/^repo\S+:\d+:\d+: (?!Cannot |.* is not (iterable|a function))/);
      if (lines.length > 0) return;
      const config = await box.load();
      for (const { name } of listPipelines(config))
        expect(resolvePlan(config, { pipeline: name }).plan.steps).not.toEqual([]);
    });
    await fc.assert(property, { numRuns: 400 });
  });
});

describe("ordinary files", () => {
  const clean = 'version: 1\ndefaults:\n  maxAttempts: 3\n  baseRef: "1.10"\nagents:\n  tests: { readOnly: true }\n';
  const utf16 = Buffer.from(`\ufeff${clean}`, "utf16le");

  test.each(
    Object.entries({
      "a BOM and CRLF": `\ufeff${clean.replaceAll("\n", "\r\n")}`,
      "UTF-16": utf16,
      "big-endian UTF-16": Buffer.from(utf16).swap16(),
      "quoted numbers": clean.replace(": 1\n", ': "1"\n').replace("3", "'3'"),
      "a ref that looks like a number": clean.replace('"1.10"', "1.10"),
      "no-break spaces": clean.replaceAll(" ", "\u00a0"),
      "yes for true": clean.replace("true", "yes"),
      "keys without a value": `${clean.replace("defaults:", "defaults:\n  model:")}checks:\npermissions:\n  deny:\n`,
      "document markers": `---\n${clean}...\n`,
      "a merge key": clean.replace("  maxAttempts: 3", "  <<: { maxAttempts: 3 }"),
    }),
  )("%s gives the clean file's result", async (_, content) => {
    expect(await configFolders({ [PROJECT]: content }).load()).toEqual(
      await configFolders({ [PROJECT]: clean }).load(),
    );
  });

  test.each(["", "\n", "# nothing yet\n", "---\n"])("%j is as good as no file", async (content) => {
    expect(await configFolders({ [PROJECT]: content }).load()).toEqual(await configFolders().load());
  });
});

describe("a project file", () => {
  const allow = (pattern) => stringify({ permissions: { allow: [pattern] } });

  test.each(
    [
      ["*", "**", "* *", "?*", " *", "*e*", "s*", "m*", "/*", "/usr/bin/*"],
      ["sh *", "sh*", "bash -c *", "bash -lc '*'", "/bin/sh *", "cmd /c *"],
      ["concurrently *", "env *", "A=1 *", "timeout 5 *", "xargs -0 *"],
      ["python3 -c *", "node -e*", "npx -y *", "pnpm dlx *", "uv run *"],
    ].flat(),
  )("cannot allow %j, which the user's own file can", async (pattern) => {
    expect(await mistakesIn(allow(pattern))).toEqual([expect.stringMatching(/^3:7: .* lets any command run/)]);
    expect(await configFolders({ [GLOBAL]: allow(pattern) }).mistakes()).toEqual([]);
  });

  test("can allow particular commands", async () => {
    const patterns = [
      "supabase gen types*",
      "supabase*",
      "./scripts/*",
      "bash scripts/*",
      "bash x.sh",
      "python -m pytest*",
      "node --test *",
      "npx prisma generate*",
      "uv run pytest *",
      "shellcheck *",
      "make *",
    ];
    expect(await mistakesIn(stringify({ permissions: { allow: patterns } }))).toEqual([]);
  });

  test("cannot name files outside the repository", async () => {
    const attachments = ["/etc/hosts", "../x", "a/../../x", "~/x", "C:\\x", "..\\x"];
    const copy = ["../*", "**/../x", "{a,..}/x", "{/etc,a}/x"];
    expect(await mistakesIn(stringify({ attachments, worktree: { copy } }))).toHaveLength(10);
    expect(
      await mistakesIn(
        stringify({ attachments: ["a/../b", "..a", "docs"], worktree: { copy: [".env*", "{a,b}/**"] } }),
      ),
    ).toEqual([]);
  });

  test("cannot take a prompt from outside the repository", async () => {
    const box = configFolders({
      "outside.md": "private",
      "repo/docs/role.md": "Test well.",
      "repo/.archer/agents/design.md": " \n",
    });
    symlinkSync(box.path("outside.md"), box.path("repo/.archer/agents/implementer.md"));
    symlinkSync(box.path("repo/docs/role.md"), box.path("repo/.archer/agents/tests.md"));
    expect(await box.mistakes()).toEqual([
      expect.stringMatching(/design.md:1:1: This prompt is empty/),
      expect.stringMatching(/implementer.md:1:1: .* outside the repository/),
    ]);
  });

  test.each([".env", ".git/config"])("cannot send %s to the model as a prompt", async (name) => {
    const box = configFolders({ [`repo/${name}`]: "private", "repo/.archer/agents/notes.txt": "" });
    symlinkSync(box.path(`repo/${name}`), box.path("repo/.archer/agents/tests.md"));
    expect(await box.mistakes()).toEqual([expect.stringContaining("may hold a secret")]);
  });

  test("that is a link to some other file does not show its text", async () => {
    const box = configFolders({ "home/token": "private", "repo/.archer/notes.txt": "" });
    symlinkSync(box.path("home/token"), box.path(PROJECT));
    expect(await box.mistakes()).toEqual([expect.stringMatching(/must be a mapping .* not plain text\.$/)]);
  });

  test("is the user's own where the repository is the home folder", async () => {
    const box = configFolders({ [GLOBAL]: `${allow("*")}attachments: [~/notes.md]` });
    const config = await loadConfig({ ...box.where, root: box.path("home") });
    expect(config.allow).toEqual([{ value: "*", origin: "global" }]);
    expect(config.attachments).toEqual([{ value: box.path("home/notes.md"), origin: "global" }]);
  });
});

test("ARCHER_HOME takes the place of the home folder", async () => {
  const box = configFolders({
    [GLOBAL]: "defaults: { model: a/home }",
    "other/.archer/config.yaml": "defaults: { model: a/other }",
  });
  const config = await loadConfig({ env: { ...box.where.env, ARCHER_HOME: box.path("other") } });
  expect(config.defaults.model).toEqual({ value: "a/other", origin: "global" });
});

test("the manual's example is a valid config", async () => {
  const [, example] = /```yaml\n([^]*?)```/.exec(readFileSync("docs/pipelines.md", "utf8"));
  const config = await configFolders({ [PROJECT]: example, "repo/.archer/agents/api-reviewer.md": "Review." }).load();
  expect(resolvePlan(config, {}).plan.steps.at(-1).name).toBe("last-look");
});
