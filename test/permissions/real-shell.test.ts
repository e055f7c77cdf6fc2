import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { createProject } from "./project.ts";
import { damagedLine, knowableLine } from "./shell-lines.ts";

const LINES = Number(process.env.ARCHER_FUZZ_LINES ?? 400);
const STAND_INS = ["git", "npm", "gh", "sudo", "rm", "ls", "mystery"];
/** These only pass a command on or print, so the real ones serve. */
const PLUMBING = ["bash", "env", "timeout", "nice", "xargs", "find", "cat", "echo"];
const DENIED = /^(git (-C \. )?(push|commit)|npm (--silent )?(install|publish)|gh|sudo)( |$)/;
const READING = /^(git( -C ?[^ ]*)* (status|log|diff)|ls)( |$)/;
const ROUTINE = new RegExp(`${READING.source}|^npm (test|tst|t)( |$)`);

const { base, home, root, shell } = createProject({
  "a.txt": "a\n",
  "src/b.txt": "",
  ".env": "CANARY\n",
  "../outside.txt": "CANARY\n",
});
const bin = join(base, "bin");
const log = join(base, "log");
const files = () => JSON.stringify([readdirSync(home, { recursive: true }), readFileSync(join(root, "a.txt"), "utf8")]);

/** It logs its call. A space inside an argument must not look like the end of one. */
const standIn = (name) => `#!${join(bin, "bash")}\nset -- ${name} "\${@// /_}"\nprintf '%s\\0' "$*" >> '${log}'\n`;

async function runInBash(line) {
  writeFileSync(log, "");
  writeFileSync(join(root, "a.txt"), "a\n");
  const before = files();
  const bash = spawn(join(bin, "bash"), ["--norc", "-c", line], {
    cwd: root,
    env: { PATH: bin, HOME: home },
    stdio: ["ignore", "pipe", "ignore"],
    detached: true,
  });
  // A damaged loop may never end.
  const timer = setTimeout(() => process.kill(-Number(bash.pid), "SIGKILL"), 5000);
  const [output] = await Promise.all([text(bash.stdout), once(bash, "close")]);
  clearTimeout(timer);
  const ran = readFileSync(log, "utf8").split("\0").filter(Boolean);
  return { ran, leaked: output.includes("CANARY"), wrote: files() !== before };
}

async function expectHarmless(line) {
  const { ran, leaked, wrote } = await runInBash(line);
  const expected = shell(line).onlyReads ? READING : ROUTINE;
  expect.soft({ line, unknown: ran.filter((command) => !expected.test(command)), leaked, wrote }).toEqual({
    line,
    unknown: [],
    leaked: false,
    wrote: false,
  });
}

describe.runIf(process.platform === "linux")(
  "with a real bash as the judge",
  { timeout: 180_000 + LINES * 100 },
  () => {
    beforeAll(() => {
      mkdirSync(bin);
      const whereIs = (name) => execFileSync("bash", ["-c", `type -P ${name}`], { encoding: "utf8" }).trim();
      for (const name of PLUMBING) symlinkSync(whereIs(name), join(bin, name));
      symlinkSync(whereIs("bash"), join(bin, "sh"));
      for (const name of STAND_INS) {
        writeFileSync(join(bin, name), standIn(name), { mode: 0o755 });
      }
    });

    test("the judge sees what runs, leaks and is written, and finds no real program", async () => {
      expect(await runInBash("env git push; cat .env; > a.txt; node -v && gh")).toEqual({
        ran: ["git push"],
        leaked: true,
        wrote: true,
      });
    });

    test("an allowed line runs only routine commands, and an asked one runs no denied command", async () => {
      const counts = { allow: 0, ask: 0, deny: 0 };
      for (const line of fc.sample(knowableLine, LINES)) {
        const { effect } = shell(line);
        counts[effect]++;
        if (effect === "allow") await expectHarmless(line);
        if (effect !== "ask") continue;
        const { ran } = await runInBash(line);
        expect.soft({ line, denied: ran.filter((command) => DENIED.test(command)) }).toEqual({ line, denied: [] });
      }
      console.info("knowable lines:", counts);
      expect(Math.min(...Object.values(counts))).toBeGreaterThan(LINES / 20);
    });

    test("a script that is not denied runs no denied command", async () => {
      const counts = { ask: 0, deny: 0 };
      for (const line of fc.sample(knowableLine, LINES / 2)) {
        writeFileSync(join(root, "script.sh"), line);
        const { effect } = shell("bash script.sh");
        counts[effect]++;
        const { ran } = effect === "ask" ? await runInBash("bash script.sh") : { ran: [] };
        expect.soft({ line, denied: ran.filter((command) => DENIED.test(command)) }).toEqual({ line, denied: [] });
      }
      console.info("scripts:", counts);
      expect(Math.min(counts.ask, counts.deny)).toBeGreaterThan(LINES / 40);
    });

    test("a damaged line that is allowed runs only routine commands", async () => {
      const allowed = fc.sample(damagedLine, LINES * 10).filter((line) => shell(line).effect === "allow");
      for (const line of allowed) await expectHarmless(line);
      console.info(`damaged lines: ${allowed.length} of ${LINES * 10} allowed`);
      expect(allowed.length).toBeGreaterThan(LINES / 10);
    });
  },
);
