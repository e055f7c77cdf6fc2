import { stripTerminalSequences, visibleWidth } from "@earendil-works/pi-tui";
import fc from "fast-check";
import { expect, test } from "vitest";
import { clean, columns, Dialog, lines, List, pane, rows, wrap } from "../../../cli/screens/kit/index.ts";
import { diffLines } from "../../../cli/screens/review/diff.ts";
import { markdownLines } from "../../../cli/screens/review/markdown.ts";

const pieces = ["a", "word ", "文档", "é", "👍", "\t", "\n", "\r", "\x07", "\x1b[2J", "\x1b]0;x\x07", "\x9b", "\u202e"];
const markup = ["&#27;", "&#x9b;", "[a](http://x/%1b)", "<", ">", "`", "```\n", "# ", "| a |\n|-|\n", "**", "- ", "$"];
const textOf = (units: string[]) => fc.string({ unit: fc.constantFrom(...units), maxLength: 40 });

/** What is left when the screen's own styles are taken out. */
const unstyled = (line: string) => line.replaceAll(/\p{Cc}\[[\d;]*m/gu, "");

test("a frame fills its area exactly, whatever the size and the text", () => {
  fc.assert(
    fc.property(
      textOf(pieces),
      fc.integer({ min: 1, max: 120 }),
      fc.nat(40),
      fc.nat(50),
      (text, width, height, fixed) => {
        const items = clean(text).split("\n");
        const body = (room: number) => wrap(clean(text), room);
        const frame = columns(
          [fixed, pane({ title: items[0], note: items[1] }, new List(fixed).draw(items, { row: (item) => item }))],
          [{ share: 1 }, rows([fixed, lines(items)], [{ share: 2 }, pane({ foot: () => items[0]! }, lines(items))])],
        );
        for (const widget of [frame, new Dialog({ title: items[0]!, body, keys: [] }).over(frame)]) {
          const drawn = widget({ x: 0, y: 0, width, height, targets: [] });
          expect(drawn.map(visibleWidth)).toEqual(Array(height).fill(width));
        }
      },
    ),
  );
});

test("no report or diff brings a control code to the terminal", () => {
  fc.assert(
    fc.property(textOf([...pieces, ...markup]), (text) => {
      const drawn = [...markdownLines(text, 40), ...diffLines(`diff --git a/${text}\n@@ -1 +1 @@\n+${text}`, 40)];
      expect(drawn.map(unstyled).join("")).not.toMatch(/[\p{Cc}\u202e]/u);
    }),
  );
});

test.each(["*a ", "> "])("a report of nothing but %j is shown to its end", (unit) => {
  expect(markdownLines(`${unit.repeat(20_000)}end`, 40).at(-1)).toContain("end");
});

test("a diff has a heading for each file and the new text's line numbers", () => {
  const diff = [
    "diff --git a/文档/é x.sql b/文档/é x.sql",
    "index 1111111..2222222 100644",
    "--- a/文档/é x.sql",
    "+++ b/文档/é x.sql",
    "@@ -9,2 +9,2 @@ select",
    " kept",
    "--- a comment",
    "+++ new",
    "\\ No newline at end of file",
    "diff --git a/old.png b/new.png",
    "similarity index 90%",
    "rename from old.png",
    "rename to new.png",
    "Binary files a/old.png and b/new.png differ\n",
  ].join("\n");
  expect(diffLines(diff, 60).map(stripTerminalSequences)).toEqual([
    "",
    "文档/é x.sql",
    "@@ -9,2 +9,2 @@ select",
    "   9  kept",
    "     --- a comment",
    "  10 +++ new",
    "\\ No newline at end of file",
    "",
    "new.png",
    "rename from old.png",
    "Binary files a/old.png and b/new.png differ",
  ]);
});
