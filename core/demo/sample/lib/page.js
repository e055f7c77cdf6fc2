import { count, escapeHtml } from "./text.js";

export function renderPage(books) {
  return `<!doctype html>
<html lang="en">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Shelf</title>
<link rel="stylesheet" href="/style.css">
<h1>Shelf</h1>
<p class="muted">${count(books.length, "book")}</p>
<ul>${books.map(renderBook).join("")}</ul>
</html>`;
}

function renderBook({ title, author }) {
  return `<li>${escapeHtml(title)} <span class="muted">${escapeHtml(author)}</span></li>`;
}
