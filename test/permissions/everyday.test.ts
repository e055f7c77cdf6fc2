import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { createProject } from "./project.ts";

const scripts = {
  test: "vitest run",
  "test:unit": "vitest run",
  lint: "eslint .",
  build: "tsc",
  typecheck: "tsc",
  dev: "vite",
};
const { shell } = createProject({
  "package.json": { workspaces: ["packages/*"], scripts },
  "packages/api/package.json": { name: "api", scripts },
  ".env": "A=1",
  ".env.example": "A=",
  "src/index.ts": "",
  "src/routes.ts": "",
  "scripts/run.sh": "#!/bin/sh\n",
});

const LABELS = { "? ": "ask", "! ": "deny" };
const commands = readFileSync(new URL("everyday-commands.txt", import.meta.url), "utf8")
  .split("\n")
  .filter((line) => line && !line.startsWith("#"))
  .map((line) => ({ label: LABELS[line.slice(0, 2)] ?? "allow", command: line.replace(/^[?!] /, "") }));

test("under 5% of everyday commands are asked needlessly, and none is let through or denied wrongly", () => {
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
