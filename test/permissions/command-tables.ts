import { expect, test } from "vitest";
import { createProject } from "./project.ts";

export const { shell } = createProject({
  "package.json": {
    workspaces: ["packages/*"],
    scripts: {
      test: "vitest",
      "test:e2e": "playwright install && playwright test",
      "test:reset": "node reset.js",
      "build:deploy": "node deploy.js",
      "test:presets": "vitest presets",
      lint: "eslint .",
      check: "npm run lint && npm run check",
      validate: "tsc",
      postvalidate: "git commit -am checked",
      ship: "npm test && npm run upload",
      upload: "git push",
      setup: "npm ci",
      checkout: "node shop.js",
      vcs: "git",
    },
  },
  "packages/web/package.json": { name: "web", scripts: { build: "vite build", format: "vercel --prod" } },
  "packages/api/package.json": { name: "api", scripts: { build: "tsc", format: "prettier -w ." } },
  "README.md": "",
  ".env": "A=1",
  ".env.example": "",
  "src/a.ts": "",
  "src/credentials.ts": "",
  "certs/server.key": "",
  "odd/--pre=x": "",
  "release.sh": "#!/bin/sh\nset -e\ngit push\n",
  "release.ps1": "Write-Host go\r\ngit push\r\n",
  "hello.sh": "#!/bin/sh\necho git push\n./hello.sh\n",
  "branching.sh": `${Array.from({ length: 100 }, (_, n) => `if test -f ${n}; then v${n}=1; else v${n}=2; fi\n`).join("")}git push`,
  "recursive.sh": "walk() { walk; }\nwalk\n",
  "../notes.txt": "",
  out: "-> ..",
  settings: "-> .env",
  "src/deep/er/x": "",
  shortcut: "-> src/deep/er",
});

const gitAliases = { p: "push", pp: "p --force", sync: "!git fetch && git rebase", st: "status", loop: "loop" };
/** One command a line. ⏎ stands for a line break, ´ for a backtick and § for a dollar sign. */
const rows = (text) =>
  text
    .trim()
    .split("\n")
    .map((line) => line.trim().replaceAll("⏎", "\n").replaceAll("´", "`").replaceAll("§", "$"));
const mistakes = (effect, text) =>
  rows(text)
    .map((command) => ({ command, ...shell(command, { gitAliases }) }))
    .filter((decision) => decision.effect !== effect);
const check = (effect) => (title, text) => test(title, () => expect(mistakes(effect, text)).toEqual([]));
export const [denied, asked, allowed] = ["deny", "ask", "allow"].map(check);
