import assert from "node:assert/strict";
import { test } from "node:test";
import { renderPage } from "../lib/page.js";

test("counts the books", () => {
  assert.match(renderPage([{ title: "Emma", author: "Jane Austen" }]), />1 book</);
});

test("shows a title as text", () => {
  assert.doesNotMatch(renderPage([{ title: "<b>Emma</b>", author: "Jane Austen" }]), /<b>/);
});
