import type { ReportedFinding } from "../../protocol/index.ts";
import { block, type Scene, type Stage } from "../scene.ts";

function unescapedQuery(stage: Stage, status: ReportedFinding["status"]): ReportedFinding {
  const file = stage.cite("lib/page.js", 'name="q"');
  return { id: "F1", severity: "high", title: "The query is written into the page unescaped", file, status };
}

export const patterns: Scene = {
  reads: ["lib/page.js", "lib/text.js"],
  tasks: [
    {
      todo: "Reuse the count helper",
      edits: [
        {
          file: "lib/page.js",
          from: 'books.length === 1 ? "1 book found" : books.length + " books found"',
          to: '`${count(books.length, "book")} found`',
        },
      ],
    },
  ],
  report: (stage) => `# Count matches with the shared helper

The new status line built its own plural. It now uses \`count\` (\`${stage.cite("lib/text.js", "function count")}\`), as the rest of the page does. The output is the same.

Every other value on the page goes through \`escapeHtml\`, but the query does not. Mending that changes behaviour, so I hand it on as F1.

${block([unescapedQuery(stage, "open")])}`,
};

export const security: Scene = {
  reads: ["lib/app.js", "lib/page.js", "test/page.test.js"],
  tasks: [
    {
      todo: "Escape the query",
      edits: [{ file: "lib/page.js", from: 'value="${query}"', to: 'value="${escapeHtml(query)}"' }],
    },
    {
      todo: "Add a regression test",
      edits: [
        {
          file: "test/page.test.js",
          from: 'test("shows a title as text"',
          to: `test("shows the query as text", () => {
  assert.doesNotMatch(renderPage([], '"><script>alert(1)</script>'), /<script>/);
});

test("shows a title as text"`,
        },
      ],
    },
  ],
  report: (stage) => `# Escape the query before it reaches the page

**F1, fixed.** A link to \`/?q="><script>…\` closed the input's value and ran its script in the reader's browser. \`${stage.cite("lib/page.js", 'name="q"')}\` now escapes the query, and \`${stage.cite("test/page.test.js", "the query as text")}\` holds that.

The query reaches no file, header or log.

${block([unescapedQuery(stage, "fixed")])}`,
};

export const design: Scene = {
  reads: ["public/style.css", "lib/page.js"],
  tasks: [
    {
      todo: "Style the form with the existing tokens",
      edits: [
        { file: "lib/page.js", from: '<form action="/">', to: '<form action="/" class="search" role="search">' },
        {
          file: "public/style.css",
          from: ".muted {",
          to: `.search { display: flex; gap: var(--space); }
.search input { flex: 1; min-width: 0; padding: var(--space); border: 1px solid var(--line); border-radius: var(--radius); font: inherit; }
.muted {`,
        },
      ],
    },
    {
      todo: "Use the shared button",
      edits: [{ file: "lib/page.js", from: "<button>", to: '<button class="button">' }],
    },
    {
      todo: "Label the search box",
      edits: [
        {
          file: "lib/page.js",
          from: '<input name="q"',
          to: '<input type="search" aria-label="Title or author" placeholder="Title or author" name="q"',
        },
      ],
    },
  ],
  report: (stage) => `# Fit the search form to the page's styles

- The form takes its spacing, line and radius from the tokens (\`${stage.cite("public/style.css", ".search {")}\`), so it follows the dark theme too.
- The button is the existing \`.button\`.
- The box has a name for screen readers, and the form is a search landmark.

I read the code and did not see it rendered.

${block()}`,
};
