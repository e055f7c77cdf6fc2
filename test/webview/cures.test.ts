import { expect, test } from "vitest";
import { inEditorWords } from "../../webview/cures.ts";

test.each([
  ["Add credit, or go on with another model (--model).", "Add credit, or go on with another model."],
  ["Resume it with a higher --max-cost.", "Resume it with a higher budget."],
  ["End it first, with `git rebase --continue`.", "End it first, with `git rebase --continue`."],
])("%s", (cure, expected) => {
  expect(inEditorWords(cure)).toBe(expected);
});
