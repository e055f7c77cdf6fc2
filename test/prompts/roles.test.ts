import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { roleOf } from "../../core/prompts/roles.ts";
import { readBlock } from "../../core/proof/block.ts";

const safety = readFileSync("prompts/runtime-safety.md", "utf8");
const agents = readdirSync("prompts")
  .map((file) => file.replace(".md", ""))
  .filter((name) => name !== "runtime-safety");

test.each(agents)("%s has its four parts, then the safety rules, in few bytes", (agent) => {
  const role = roleOf(agent, undefined);
  expect(role).toMatch(/## Look first.*## Out of scope.*## Change nothing.*## Report/s);
  expect(role.endsWith(safety)).toBe(true);
  expect(Buffer.byteLength(role)).toBeLessThan(5500);
});

test("a custom prompt replaces the built-in one but not the safety rules", () => {
  expect(roleOf("implementer", "Mine.\n")).toBe(`Mine.\n\n${safety}`);
  expect(() => roleOf("constructor", undefined)).toThrow("has no prompt");
});

test("the example that agents are shown is a valid block", () => {
  expect(readBlock(safety)).toMatchObject({ findings: [{ id: "F1" }], criteria: [{ id: "AC1", met: true }] });
});
