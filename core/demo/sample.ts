/* oxlint-disable import/default -- the linter does not know that `?raw` imports a text */
import app from "./sample/lib/app.js?raw";
import books from "./sample/lib/books.js?raw";
import page from "./sample/lib/page.js?raw";
import text from "./sample/lib/text.js?raw";
import manifest from "./sample/package.json?raw";
import prd from "./sample/prd.md?raw";
import style from "./sample/public/style.css?raw";
import readme from "./sample/README.md?raw";
import server from "./sample/server.js?raw";
import pageTest from "./sample/test/page.test.js?raw";

export const SAMPLE_PRD = prd;

export const SAMPLE_FILES: Record<string, string> = {
  "lib/app.js": app,
  "lib/books.js": books,
  "lib/page.js": page,
  "lib/text.js": text,
  "package.json": manifest,
  "prd.md": prd,
  "public/style.css": style,
  "README.md": readme,
  "server.js": server,
  "test/page.test.js": pageTest,
};
