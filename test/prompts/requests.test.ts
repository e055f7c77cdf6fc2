import { expect, test } from "vitest";
import { checkObjection } from "../../core/prompts/index.ts";

test("an agent that is sent a red check is kept off the user's own edits", () => {
  const output = { command: "npm test", excerpt: "not ok", logFile: "a.log" };
  const textOf = (more) => checkObjection([{ ...output, ...more }], { merged: false }).text;
  expect(textOf({ userEdits: ["src/mine.ts"] })).toMatch(/src\/mine\.ts\. Leave those files as they are/);
  expect(textOf({ userEdits: [] })).not.toContain("Leave those files");
});
