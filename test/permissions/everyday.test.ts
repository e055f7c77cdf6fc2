import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { createProject } from "./project.ts";

const scripts = {
  test: "vitest run",
  "test:unit": "vitest run",
  lint: "eslint .",
  build: "tsc",
  typecheck: "tsc",
  format: "prettier -w .",
  dev: "vite",
};
const { shell } = createProject({
  "package.json": { workspaces: ["packages/*"], scripts },
  "packages/api/package.json": { name: "api", scripts },
  "packages/web/package.json": { name: "web", scripts },
  ".env": "A=1",
  ".env.example": "A=",
  "src/index.ts": "",
  "src/routes.ts": "",
  "scripts/run.sh": "#!/bin/sh\n",
});

const LABELS = { "? ": "ask", "! ": "deny" };
const commandsIn = (file) =>
  readFileSync(new URL(file, import.meta.url), "utf8")
    .split("\n")
    .filter((line) => line && !line.startsWith("#"))
    .map((line) => ({ label: LABELS[line.slice(0, 2)] ?? "allow", command: line.replace(/^[?!] /, "") }));

const LISTS = ["everyday-commands.txt", "held-out-commands.txt"];

test.each(LISTS)("of %s, under 1 in 20 is asked needlessly, and none is let through or denied wrongly", (file) => {
  const commands = commandsIn(file);
  const wrong = commands
    .map((row) => ({ ...row, ...shell(row.command) }))
    .filter(({ label, effect }) => label !== effect);
  const needless = wrong.filter(({ label, effect }) => label === "allow" && effect === "ask");
  const harmless = commands.filter(({ label }) => label === "allow");
  console.info(
    [
      `${needless.length} of ${harmless.length} harmless commands are asked:`,
      ...needless.map(({ command, reason }) => `${command}  # ${reason}`),
    ].join("\n"),
  );
  expect(commands).toHaveLength(200);
  expect(wrong).toEqual(needless);
  expect(needless.length / harmless.length).toBeLessThan(0.05);
});
