import { readFileSync } from "node:fs";
import { books } from "./books.js";
import { renderPage } from "./page.js";

const styles = new URL("../public/style.css", import.meta.url);

export function respond(path) {
  const url = new URL(path, "http://localhost");
  if (url.pathname === "/style.css") return { status: 200, type: "text/css", body: readFileSync(styles) };
  if (url.pathname !== "/") return { status: 404, type: "text/plain", body: "Not found" };
  return { status: 200, type: "text/html", body: renderPage(books) };
}
