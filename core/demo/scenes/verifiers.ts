import { block, type Scene, type Stage } from "../scene.ts";

const TEST_FILE = "test/search.test.js";

const TESTS = `import assert from "node:assert/strict";
import { test } from "node:test";
import { respond } from "../lib/app.js";

const search = (query) => respond(\`/?q=\${encodeURIComponent(query)}\`).body;

test("finds by title or author in any case", () => {
  assert.match(search("EARTHSEA"), /A Wizard of Earthsea/);
  assert.match(search("achebe"), /Things Fall Apart/);
  assert.doesNotMatch(search("achebe"), /Earthsea/);
});

test("keeps the query and counts the matches", () => {
  assert.match(search("Le Guin"), /value="Le Guin"/);
  assert.match(search("Le Guin"), /2 books found/);
});

test("offers a way back when nothing matches", () => {
  assert.match(search("Dickens"), /No book matches\\. <a href="\\/">/);
});

test("shows every book for an empty search", () => {
  assert.match(search("  "), />5 books</);
});
`;

const TEST_OF_CRITERION = { AC1: "finds by title", AC2: "keeps the query", AC3: "a way back", AC4: "every book" };

function evidence(stage: Stage): Record<string, string> {
  return Object.fromEntries(Object.entries(TEST_OF_CRITERION).map(([id, name]) => [id, stage.cite(TEST_FILE, name)]));
}

export const tests: Scene = {
  reads: ["test/page.test.js", "lib/app.js"],
  tasks: [
    { todo: "Give each criterion a test", edits: [{ file: TEST_FILE, to: TESTS }] },
    { todo: "Run the tests", command: "node --test" },
  ],
  report: (stage) => `# Test search from the address to the page

Each criterion has a test that goes through \`respond\`, as a browser's request does:

${Object.entries(evidence(stage))
  .map(([id, place]) => `- ${id}: \`${place}\``)
  .join("\n")}

I ran them with \`node --test\`.

${block([], evidence(stage))}`,
};

export const adversarial: Scene = {
  reads: ["lib/search.js", "lib/books.js", TEST_FILE],
  tasks: [
    {
      todo: "Match the query as plain text",
      edits: [
        {
          file: "lib/search.js",
          from: `const pattern = new RegExp(query.trim(), "i");
  return books.filter(({ title, author }) => pattern.test(title) || pattern.test(author));`,
          to: `const wanted = query.trim().toLowerCase();
  return books.filter(({ title, author }) => [title, author].some((text) => text.toLowerCase().includes(wanted)));`,
        },
        {
          file: TEST_FILE,
          from: 'test("shows every book',
          to: `test("takes punctuation literally", () => {
  assert.match(search("c++"), /1 book found/);
});

test("shows every book`,
        },
      ],
    },
    { todo: "Try the failing query again", command: "node --test" },
  ],
  report(stage) {
    const file = stage.cite("lib/search.js", "const wanted");
    const title = 'Searching for "C++" crashes the server';
    return `# Match the query as text, not as a pattern

I would merge this now.

**F2, fixed.** The shelf holds *A Tour of C++*. Searching for \`C++\` built an invalid regular expression, and the exception ended the server. \`${file}\` now compares plain text.

I also traced an empty query, spaces only, mixed case and markup: each gives the right page.

${block([{ id: "F2", severity: "critical", title, file, status: "fixed" }], evidence(stage))}`;
  },
};
