import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { currentOwner, isAlive } from "../../core/system/process-owner.ts";
import { trackTree } from "../../core/system/process-tree.ts";
import { spawnTree } from "../../core/system/processes.ts";
import { startOf } from "../../core/system/process-table.ts";
import { createSandbox } from "../support/sandbox.ts";

/** One child that leaves its parent and its group, one that ignores SIGTERM, and one with an empty environment. */
const STUBBORN_TREE = `
  const { spawn } = require("node:child_process");
  const idle = "process.on('SIGTERM', () => {}); console.log(process.pid); setInterval(() => {}, 1000)";
  const orphan = "require('node:child_process').spawn(process.execPath, ['-e', process.argv[1]], { detached: true, stdio: 'inherit' }).unref()";
  spawn(process.execPath, ["-e", orphan, idle], { stdio: "inherit" });
  spawn(process.execPath, ["-e", idle], { stdio: "inherit" });
  spawn(process.execPath, ["-e", idle], { stdio: "inherit", env: {} });
`;

async function pidsFrom(stream) {
  let text = "";
  while (text.split("\n").length <= 3) text += await once(stream, "data");
  return text.trim().split("\n").map(Number);
}

test("end() ends every descendant, and no other tree", async () => {
  const box = await createSandbox();
  const other = spawnTree(process.execPath, ["-e", "setInterval(() => {}, 1000)"], { env: box.env });
  const tree = spawnTree(process.execPath, ["-e", STUBBORN_TREE], { env: box.env });
  const pids = await pidsFrom(tree.subprocess.stdout);

  await tree.end(100);

  expect(pids.filter(startOf)).toEqual([]);
  expect(box.processes()).toEqual([other.subprocess.pid]);
  await other.end();
  expect((await other.subprocess).signal).toBe("SIGTERM");
});

test("a tracked tree ends although someone else spawned it", async () => {
  const box = await createSandbox();
  const tree = trackTree(box.env);
  const child = spawn("sleep", ["600"], { env: { ...box.env, ...tree.env } });
  await once(child, "spawn");
  await tree.end();
  expect(box.processes()).toEqual([]);
});

test("a tree ends when Archer's whole process group is killed", async () => {
  const box = await createSandbox();
  const outfile = join(box.root, "host.mjs");
  const contents = `import { spawnTree } from "./core/system/processes.ts";
    spawnTree(process.execPath, ["-e", ${JSON.stringify(STUBBORN_TREE)}], { env: process.env, stdout: "inherit" });`;
  await build({
    stdin: { contents, resolveDir: "." },
    outfile,
    bundle: true,
    platform: "node",
    format: "esm",
    define: { DIST_DIR: JSON.stringify(DIST_DIR) },
    banner: { js: 'import{createRequire}from"node:module";const require=createRequire(import.meta.url);' },
  });
  const host = spawn(process.execPath, [outfile], { env: box.env, detached: true });
  const pids = await pidsFrom(host.stdout);

  process.kill(-host.pid!, "SIGKILL");

  await expect.poll(() => [...box.processes(), ...pids.filter(startOf)]).toEqual([]);
});

test("an owner is alive only while that very process runs", async () => {
  const child = spawn("sleep", ["600"]);
  const owner = { pid: child.pid, started: startOf(child.pid) };
  expect([currentOwner(), owner, { ...owner, started: "earlier" }].map(isAlive)).toEqual([true, true, false]);
  child.kill();
  await once(child, "exit");
  expect(isAlive(owner)).toBe(false);
});
