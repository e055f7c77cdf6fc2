import { changesRequest, FIX_REQUEST } from "../../prompts/index.ts";
import { block, type Scene, type Stage } from "../scene.ts";
import { security } from "./auditors.ts";

const SEARCH = `export function searchBooks(books, query) {
  const pattern = new RegExp(query.trim(), "i");
  return books.filter(({ title, author }) => pattern.test(title) || pattern.test(author));
}
`;

const FORM = `<form action="/">
  <input name="q" value="\${query}">
  <button>Search</button>
</form>
<p class="muted">\${renderStatus(books, query)}</p>`;

const STATUS = `function renderStatus(books, query) {
  if (!query.trim()) return count(books.length, "book");
  if (books.length === 0) return \`No book matches. <a href="/">Show all books</a>\`;
  return books.length === 1 ? "1 book found" : books.length + " books found";
}

function renderBook(`;

/** It forgets the callers that pass no query, so Archer's own check turns red. */
const build: Scene = {
  reads: ["lib/app.js", "lib/page.js", "lib/books.js"],
  tasks: [
    {
      todo: "Match books by title or author",
      edits: [
        { file: "lib/search.js", to: SEARCH },
        { file: "lib/app.js", from: '"./page.js";', to: '"./page.js";\nimport { searchBooks } from "./search.js";' },
        { file: "lib/page.js", from: "function renderBook(", to: STATUS },
      ],
    },
    {
      todo: "Pass the query from the address to the page",
      edits: [
        {
          file: "lib/app.js",
          from: 'return { status: 200, type: "text/html", body: renderPage(books) };',
          to: `const query = url.searchParams.get("q") ?? "";
  return { status: 200, type: "text/html", body: renderPage(searchBooks(books, query), query) };`,
        },
        { file: "lib/page.js", from: "renderPage(books) {", to: "renderPage(books, query) {" },
      ],
    },
    {
      todo: "Add the search form",
      edits: [{ file: "lib/page.js", from: '<p class="muted">${count(books.length, "book")}</p>', to: FORM }],
    },
  ],
  report: (stage) => `# Add search by title or author

- \`${stage.cite("lib/search.js", "searchBooks")}\` matches title and author, ignoring case.
- \`${stage.cite("lib/app.js", "searchParams")}\` takes the query from \`?q=\`, so a search can be bookmarked.
- \`${stage.cite("lib/page.js", "<form")}\` adds the form, and a line that counts the matches or links back to all books.

The PRD does not say what a query of spaces means: it counts as empty. I did not run the tests.

${block()}`,
};

const mend: Scene = {
  reads: ["test/page.test.js"],
  tasks: [
    {
      todo: "Make the query optional",
      edits: [{ file: "lib/page.js", from: "renderPage(books, query) {", to: 'renderPage(books, query = "") {' }],
    },
  ],
  report: (stage) => `# Add search by title or author

The existing tests call \`renderPage\` without a query, which made it throw. The query now defaults to empty (\`${stage.cite("lib/page.js", "function renderPage")}\`).

${block()}`,
};

/** A script cannot understand notes. It says so, and still shows them coming back as a commit. */
function noted(stage: Stage, notes: string): Scene {
  const earlier = stage.read("NOTES.md") || "# Review notes\n";
  return {
    reads: ["NOTES.md"],
    tasks: [{ todo: "Record the notes", edits: [{ file: "NOTES.md", to: `${earlier}\n${notes}\n` }] }],
    report: () => `# Record the review notes

This is the demo's scripted model, so I can only write your notes down, in \`NOTES.md:1\`. A real model would change the code here, and you would review that change next.

${block()}`,
  };
}

function notesIn(prompt: string): string | undefined {
  const [opening = "", closing = ""] = changesRequest({ notes: "\0", comments: [] }).split("\0");
  return prompt.split(opening)[1]?.split(closing)[0];
}

export function implementer(stage: Stage, prompt: string): Scene {
  const notes = notesIn(prompt);
  if (notes !== undefined) return noted(stage, notes);
  // A fix round comes only where the security step was left out.
  if (prompt.includes(FIX_REQUEST)) return security;
  const page = stage.read("lib/page.js");
  return page.includes("<form") && page.includes("renderPage(books, query) {") ? mend : build;
}
