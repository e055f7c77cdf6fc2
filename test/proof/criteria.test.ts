import fc from "fast-check";
import { expect, test } from "vitest";
import { criteriaOf } from "../../core/proof/index.ts";

test.each([
  ["checkboxes anywhere", "# T\n\n- [ ] a\n- note\n\n## More\n* [x] b\n1. [X] c", ["a", "b", "c"]],
  ["a heading", "## Goals\n- no\n## Acceptance Criteria\nAll of these.\n\n- a\n- b\n## Notes\n- no", ["a", "b"]],
  ["a numbered heading and list", "## 4. Acceptance criteria ✅\n1) a\n2) b", ["a", "b"]],
  ["an underlined heading", "Acceptance criteria\n---\n- a\n\nNotes\n---\n- no", ["a"]],
  ["a bold label", "**Acceptance criteria**\n- a\n\n**Notes**\n- no", ["a"]],
  ["labels without blank lines", "Do it.\nAcceptance criteria:\n- a\n- b\nNotes:\n- no", ["a", "b"]],
  ["a bold label with text", "**Acceptance criteria:** all of these\n- a", ["a"]],
  ["a long lead-in", `${"Build it well. ".repeat(9)}These are the acceptance criteria:\n- a`, ["a"]],
  ["a label without a list", "Acceptance criteria:\n\nTo be agreed.\n\nNotes:\n- no", []],
  ["bare words", "Acceptance Criteria\n1. a", ["a"]],
  ["a label with an introduction", "__Done when:__\n\nA user can:\n- a\n\nThat is all.\n\n- no", ["a"]],
  ["a label that is a list item", "- Goal\n  - no\n- Acceptance criteria:\n  - a\n  - b\n- Other", ["a", "b"]],
  ["subheadings", "## Definition of done\n### API\n- a\n### Page\n- b\n### Out of scope\n- no", ["a", "b"]],
  ["labels under a heading", "## Success criteria\n**API**\n- a\n\n**Page**\n- b", ["a", "b"]],
  ["details", "## Acceptance\n- Exports:\n  - CSV\n  - JSON\n- b\n  goes on", ["Exports: CSV; JSON", "b goes on"]],
  ["nested checkboxes", "## Criteria\n- API\n  - [ ] a\n    - [ ] b", ["a", "b"]],
  ["code and comments", "```\n- [ ] no\n```\n<!--\n- [ ] no\n-->\n\n    - [ ] no\n\n- [ ] `a<b>`", ["`a<b>`"]],
  ["a heading in a fence", "~~~\n## Acceptance criteria\n~~~\n- no", []],
  ["what is not asked for", "## Non-goals\n- [ ] no\n## Open questions\n- [ ] no\n## Tasks\n- [ ] a", ["a"]],
  ["the author's own numbers", "## Acceptance criteria\n- AC1: a\n- **AC-2** b\n- [ ] AC3 - c", ["a", "b", "c"]],
  ["a word processor's bullets and CRLF", "Acceptance criteria:\r\n• a\r\n• b\r\n", ["a", "b"]],
  ["links, empty boxes and repeats", "- [x](http://a)\n- [ ]\n- [ ] a\n- [ ] a", ["a"]],
  [
    "a table",
    "## Acceptance criteria\n| # | Case | Result |\n|-|-|-|\n| AC1 | a | 404 |\n| 2 | b | |\n## Sizes\n|x|\n|-|\n|no|",
    ["a; 404", "b"],
  ],
  ["numbered lines without bullets", "## Acceptance criteria\nAC1: a\n**AC2:** b\ngoes on", ["a", "b goes on"]],
  ["a table whose numbers matter", "## Criteria\n| Status | When |\n|-|-|\n| 404 | 0 |", ["404; 0"]],
  ["a table that explains a list", "## Criteria\n- a\n\n| Role | Name |\n|-|-|\n| PM | no |", ["a"]],
  ["a table of criteria beside a list", "## Criteria\n- a\n\n| ID | Criterion |\n|-|-|\n| 2 | b |", ["a", "b"]],
  [
    "scenarios",
    "Given x, then no.\n## Criteria\nGiven a\nGiven b\nThen c\nGiven d, then e",
    ["Given a Given b Then c", "Given d, then e"],
  ],
  ["a scenario under its title", "## Criteria\nAC1: a\nGiven b\nThen c", ["a Given b Then c"]],
  [
    "prose that opens like an item",
    "## Criteria\nGiven the deadline, no.\n\n- a, then b\n\nAC1 is first.",
    ["a, then b"],
  ],
  [
    "text pasted from a web page or a terminal",
    "##\u00a0Acceptance\u00a0criteria\n\u200b-\u00a0one\n\n# More\n\u001b[32m- [\u00a0] two\u001b[0m",
    ["one", "two"],
  ],
  ["other criteria", "## Search criteria\n- no\n\n# Acceptance of terms\n- no", []],
  ["a title that only mentions them", "# Show acceptance criteria on the card\n## Background\n- no", []],
])("reads %s", (_, prd, expected) => {
  expect(criteriaOf(prd)).toEqual(expected);
});

test("finds the items whatever the list's style and the text around it", () => {
  const items = fc.uniqueArray(fc.stringMatching(/^[a-z]{3,8} [a-z]{1,8}$/), { minLength: 1 });
  const title = fc.constantFrom("## Acceptance criteria", "**ACCEPTANCE CRITERIA:**", "Acceptance criteria:");
  const marker = fc.constantFrom("- ", "* ", "1. ", "7) ", "- [ ] ", "  + [x] ");
  const around = fc.constantFrom("", "Prose.", "## Notes\n- other", "```md\n- [ ] other\n```");
  const gap = fc.constantFrom("\n", "\n\n", "\r\n");
  fc.assert(
    fc.property(items, title, marker, around, around, gap, (texts, heading, mark, before, after, end) => {
      const prd = [before, "", heading, ...texts.map((text) => mark + text), "", after].join(end);
      expect(criteriaOf(prd)).toEqual(texts);
    }),
  );
});

test("any text gives single lines, none empty", () => {
  const piece = fc.constantFrom("\n", "- ", "  ", "[ ] ", "# ", "**", ":", "```", "> ", "1. ", "Done when", "<!--");
  fc.assert(
    fc.property(fc.array(fc.oneof(piece, piece, fc.string()), { size: "medium" }), (pieces) => {
      for (const text of criteriaOf(pieces.join(""))) expect(text).toMatch(/^[^\n]+$/);
    }),
    { numRuns: 300 },
  );
});
