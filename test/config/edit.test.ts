import { chmodSync, lstatSync, readFileSync, statSync, symlinkSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { editText } from "../../core/config/authoring/edit.ts";
import { withAgentSetting, withSetting } from "../../core/config/authoring/settings.ts";
import { starterConfig } from "../../core/config/authoring/starter.ts";
import { readStored, saveStored } from "../../core/config/authoring/store.ts";
import { inspectConfig } from "../../core/config/load.ts";
import { resolvePlan } from "../../core/pipeline/index.ts";
import { configFolders, GLOBAL, PROJECT } from "../support/config-folders.ts";

const STEPS = ["pipelines", "p", "steps"];
const KEYS = ["baseRef", "emulator", "appRunCommand"];
const AGENTS = ["implementer", "design", "tests", "security"];

/** A config in some person's layout. Each line knows the key or the step that it belongs to. */
const layouts = fc
  .record({
    keys: fc.shuffledSubarray(KEYS),
    agents: fc.shuffledSubarray(AGENTS, { minLength: 2 }),
    indent: fc.constantFrom("  ", "    "),
    listIndent: fc.constantFrom("", "  "),
    lineEnds: fc.constantFrom(["\n"], ["\r\n"], ["\r\n", "\n"]),
    endsOpen: fc.boolean(),
    defaultsLast: fc.boolean(),
    dice: fc.infiniteStream(fc.nat(11)),
  })
  .map(({ keys, agents, indent, listIndent, lineEnds, endsOpen, defaultsLast, dice }) => {
    const pick = (choices) => choices[dice.next().value % choices.length];
    const line = (text, owner) => [
      ...pick([[], [], [""], ["# a note"], [`${indent}#  b: c`, ""]]).map((filler) => ({ text: filler })),
      { text: text + pick(["", "", "   # why", "  "]), owner },
    ];
    const dash = `${indent}${indent}${listIndent}- `;
    const step = (agent, index) =>
      pick([
        () => line(dash + agent, index),
        () => line(`${dash}{agent: ${agent},   diff: true}`, index),
        () => [...line(`${dash}agent: "${agent}"`, index), ...line(`${dash.replace("-", " ")}diff: true`, index)],
      ])();
    const sections = [
      [
        ...line("defaults:"),
        ...keys.flatMap((key) => line(`${indent}${key}:${pick([" x", "   'x y'", ' "x"', ""])}`, key)),
      ],
      [...line("pipelines:"), ...line(`${indent}p:`), ...line(`${indent}${indent}steps:`), ...agents.flatMap(step)],
    ];
    const lines = (defaultsLast ? sections.reverse() : sections)
      .flat()
      .map((entry) => ({ ...entry, end: pick(lineEnds) }));
    const text = lines.map(({ text, end }) => text + end).join("");
    return { lines, agents, text: endsOpen ? text.replace(/\r?\n$/, "") : text };
  });

const linesOf = (text) => text.split(/(?<=\n)/);
const bare = (line) => line.replace(/\r?\n$/, "");

/** The lines of other owners are all there, in order and with their line ends, and at most `most` lines are not theirs. */
function expectOthersKept({ lines }, edited, owner, most) {
  const others = lines.filter((line) => owner === undefined || line.owner !== owner);
  const rest = linesOf(edited);
  expect(rest.length).toBeLessThanOrEqual(others.length + most);
  const last = others.findLast(({ text }) => text !== "");
  for (const line of others.slice(0, others.indexOf(last) + 1)) {
    const index = rest.findIndex((found) =>
      line === last ? bare(found) === line.text : found === line.text + line.end,
    );
    expect(index, JSON.stringify(line)).toBeGreaterThanOrEqual(0);
    rest.splice(0, index + 1);
  }
}

describe("an edit leaves every other line as it was", () => {
  const values = fc.oneof(
    fc.string(),
    fc.constantFrom("a/b#high", "true", "1.10", "a: b", "x, y]", "two\nlines", " # no", "文档"),
  );
  const stepsOf = (text) => parse(text).pipelines.p.steps;
  const agentsOf = (text) => stepsOf(text).map((step) => step.agent ?? step);

  test("when a default is set or removed", () => {
    fc.assert(
      fc.property(layouts, fc.constantFrom(...KEYS), fc.option(values, { nil: undefined }), (layout, key, value) => {
        const edited = withSetting(layout.text, ["defaults", key], value);
        expect(parse(edited).defaults?.[key]).toBe(value);
        expectOthersKept(layout, edited, key, value === undefined ? 0 : 1);
        if (value !== undefined)
          expect(edited.split("# why").length).toBeGreaterThanOrEqual(layout.text.split("# why").length);
      }),
      { numRuns: 300 },
    );
  });

  test("when a step gets a setting, is added or is deleted", () => {
    fc.assert(
      fc.property(layouts, fc.nat(), values, (layout, number, value) => {
        const { text, agents } = layout;
        const index = number % agents.length;
        const withModel = withSetting(text, [...STEPS, index, "model"], value);
        expect(stepsOf(withModel)[index]).toMatchObject({ agent: agents[index], model: value });
        expectOthersKept(layout, withModel, index, 3);

        const place = number % (agents.length + 1);
        const longer = editText(text, { kind: "insert", at: [...STEPS, place], value: "patterns" });
        expect(agentsOf(longer)).toEqual(agents.toSpliced(place, 0, "patterns"));
        expectOthersKept(layout, longer, undefined, 1);

        const shorter = editText(text, { kind: "remove", at: [...STEPS, index] });
        expect(agentsOf(shorter)).toEqual(agents.toSpliced(index, 1));
        expectOthersKept(layout, shorter, index, 0);
      }),
      { numRuns: 200 },
    );
  });

  test("when two steps change places", () => {
    fc.assert(
      fc.property(layouts, fc.nat(), ({ text, agents }, number) => {
        const index = number % (agents.length - 1);
        const swapped = editText(text, { kind: "swap", at: [...STEPS, index] });
        expect(agentsOf(swapped)).toEqual(agents.toSpliced(index, 2, agents[index + 1], agents[index]));
        expect(linesOf(swapped).map(bare).sort()).toEqual(linesOf(text).map(bare).sort());
      }),
    );
  });
});

test.each([
  ["", { kind: "set", at: ["a", "b"], value: 1 }, "a:\n  b: 1\n"],
  [
    "# only this\r\n",
    { kind: "set", at: ["a"], value: { b: ["c", { d: 1 }] } },
    "# only this\r\na:\r\n  b:\r\n    - c\r\n    - { d: 1 }\r\n",
  ],
  ["a: {}\n", { kind: "set", at: ["a", "b", "c"], value: "x,y" }, 'a: { b: { c: "x,y" } }\n'],
  ["a: { b }\n", { kind: "set", at: ["a", "b"], value: 1 }, "a: { b: 1 }\n"],
  ["a: ~ # c\n", { kind: "set", at: ["a", "b"], value: 1 }, "a: { b: 1 } # c\n"],
  ["a: |\n  x\n  y\n\nb: 1\n", { kind: "set", at: ["a"], value: "z" }, "a: z\n\nb: 1\n"],
  ["a: [x,y]\n", { kind: "insert", at: ["a", 2], value: "z" }, "a: [x,y, z]\n"],
  ["a: [\n  x, # 1\n  y,\n]\n", { kind: "insert", at: ["a", 1], value: "z" }, "a: [\n  x, # 1\n  z,\n  y,\n]\n"],
  ["a: [\n  x, # 1\n  y,\n]\n", { kind: "remove", at: ["a", 1] }, "a: [\n  x, # 1\n]\n"],
  ["a: { b: 1, c: 2 }\n", { kind: "remove", at: ["a", "c"] }, "a: { b: 1 }\n"],
  ["a:\n- b: 1\n  c: 2\n", { kind: "remove", at: ["a", 0, "b"] }, "a:\n-\n  c: 2\n"],
  ["a: [x, { y: 1 }]\n", { kind: "swap", at: ["a", 0] }, "a: [{ y: 1 }, x]\n"],
  ["a:\n  - x # 1\n  # about y\n  - y\n", { kind: "swap", at: ["a", 0] }, "a:\n  # about y\n  - y\n  - x # 1\n"],
])("%j with %j", (text, edit, expected) => {
  expect(editText(text, edit)).toBe(expected);
});

test("an edit that an alias would carry elsewhere is refused, as is one to broken YAML", () => {
  const text = "a: &shared { b: 1 }\nc: *shared\n";
  expect(() => editText(text, { kind: "set", at: ["a", "b"], value: 2 })).toThrow("cannot be changed here");
  expect(() => editText(text, { kind: "remove", at: ["a"] })).toThrow("cannot be changed here");
  expect(() => editText("a: [", { kind: "set", at: ["b"], value: 2 })).toThrow("cannot be changed here");
  expect(editText(text, { kind: "set", at: ["d"], value: 2 })).toBe(`${text}d: 2\n`);
});

test("a step returns to its short form with its last setting", () => {
  const text = "pipelines:\n  p:\n    steps: [tests] # mine\n";
  const at = [...STEPS, 0, "maxAttempts"];
  expect(withSetting(withSetting(text, at, 3), at, undefined)).toBe(text);
});

test("a project's first setting for an agent keeps what the global file says of it", async () => {
  const box = configFolders({
    [GLOBAL]: "agents: { security-auditor: { readOnly: true } }",
    [PROJECT]: "agents:\n  design: { model: a/b }\n",
  });
  const inspection = await inspectConfig(box.where);
  const edit = (change) =>
    withAgentSetting(readFileSync(box.path(PROJECT), "utf8"), inspection, inspection.files[1], change);
  expect(parse(edit({ agent: "security", key: "temperature", value: 0 })).agents.security).toEqual({
    readOnly: true,
    temperature: 0,
  });
  expect(edit({ agent: "design-polisher", key: "model", value: undefined })).toBe("agents:\n");
});

test("the starter changes nothing about a run", async () => {
  const box = configFolders({ [GLOBAL]: starterConfig("global"), [PROJECT]: starterConfig("project") });
  expect(resolvePlan(await box.load(), {}).plan).toEqual(resolvePlan(await configFolders().load(), {}).plan);
});

describe("saving", () => {
  const open = (box) => readStored({ scope: "project", path: box.path(PROJECT) });

  test.each(
    Object.entries({
      "UTF-8 with a BOM": (text) => Buffer.from(`\ufeff${text}`),
      "UTF-16": (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
      "big-endian UTF-16": (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
    }),
  )("keeps %s, the file's mode and a link to it", async (_, encode) => {
    const box = configFolders({ "repo/.archer/real.yaml": encode("# é\r\nversion: 1\r\n") });
    symlinkSync("real.yaml", box.path(PROJECT));
    chmodSync(box.path(PROJECT), 0o640);
    const stored = await open(box);
    await saveStored(stored, withSetting(stored.text, ["defaults", "maxCost"], 5));
    expect(readFileSync(box.path(PROJECT))).toEqual(encode("# é\r\nversion: 1\r\ndefaults:\r\n  maxCost: 5\r\n"));
    expect([lstatSync(box.path(PROJECT)).isSymbolicLink(), statSync(box.path(PROJECT)).mode & 0o777]).toEqual([
      true,
      0o640,
    ]);
  });

  test("leaves a file alone that was created or changed meanwhile, or that it would spoil", async () => {
    const box = configFolders();
    for (const theirs of ["# created\n", "# changed\n"]) {
      const stored = await open(box);
      box.write(PROJECT, theirs);
      await expect(saveStored(stored, "version: 1\n")).rejects.toThrow("meanwhile");
      expect(readFileSync(box.path(PROJECT), "utf8")).toBe(theirs);
    }
    box.write(PROJECT, Buffer.from("# é\n", "latin1"));
    await expect(saveStored(await open(box), "version: 1\n")).rejects.toThrow("neither UTF-8 nor UTF-16");
  });
});
