import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { createOpenCode } from "../../core/opencode/index.ts";
import { createSandbox, OPENCODE_PATHS } from "../support/sandbox.ts";

async function withProgram(path: string, script: string) {
  const box = await createSandbox();
  const program = join(box.home, path);
  box.write(program, `#!/bin/sh\n${script}\n`, 0o755);
  const env = { ...box.env, ARCHER_OPENCODE: undefined, PATH: join(box.home, "my tools") };
  return { box, program, env, opencode: createOpenCode({ env }) };
}

test("a launcher on PATH, in a folder with spaces, starts the server, again if its database was locked", async () => {
  const lockedOnce = `[ "$1" = serve ] && [ ! -e ~/tried ] && : > ~/tried && echo "database is locked" >&2 && exit 1`;
  const { box, program, opencode } = await withProgram(
    "my tools/opencode",
    `${lockedOnce}\n"${OPENCODE_PATHS[2]}" "$@"`,
  );
  expect(await opencode.installation()).toEqual({ path: program, version: "2.2.5" });
  await opencode.warmUp(box.repo);
  await opencode.close();
  expect(box.processes()).toEqual([]);
});

test("a binary in the usual install folder is asked its version once, and again after an upgrade", async () => {
  const binary = (version: string) => `echo asked >> "$HOME/asked"; echo ${version}; exit\n${"#".repeat(1_000_000)}`;
  const { box, program, env } = await withProgram(".opencode/bin/opencode", binary("1.19.5"));
  const version = async () => (await createOpenCode({ env }).installation()).version;
  expect([await version(), await version()]).toEqual(["1.19.5", "1.19.5"]);
  expect(box.read(join(box.home, "asked"))).toBe("asked\n");
  box.write(program, `#!/bin/sh\n${binary("opencode v2.10.0")}`);
  expect(await version()).toBe("2.10.0");
});

test("a launcher that leaves a process behind is not waited for, and one that hangs is refused", async () => {
  const leaving = await withProgram("my tools/opencode", "/bin/sleep 600 & echo 1.19.5");
  const hanging = await withProgram("my tools/opencode", "/bin/sleep 600");
  vi.useFakeTimers({ toFake: ["setTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  expect(await leaving.opencode.installation()).toMatchObject({ version: "1.19.5" });
  const asking = hanging.opencode.installation();
  await vi.dynamicImportSettled();
  vi.runOnlyPendingTimers();
  await expect(asking).rejects.toThrow("did not answer `--version` in 30 seconds");
  expect([...leaving.box.processes(), ...hanging.box.processes()]).toEqual([]);
});

test.each([
  ["echo opencode v3.0.1", "no-opencode", /is OpenCode 3\.0\.1, and Archer knows only 1\.x and 2\.x/],
  ["echo hello", "no-opencode", /is no OpenCode that Archer knows.*hello/],
  [
    '[ "$1" = --version ] && echo 1.19.5 && exit; echo "Database is locked" >&2; exit 7',
    "server",
    /exit code 7[^]*Database is locked/,
  ],
])("a program that does `%s` is refused with the cause", async (script, code, message) => {
  const { box, opencode } = await withProgram("my tools/opencode", script);
  const problem = { code, message: expect.stringMatching(message), cure: expect.any(String) };
  await expect(opencode.warmUp(box.repo)).rejects.toMatchObject({ problem });
});

test("a path that was given is never replaced by another OpenCode", async () => {
  const { env } = await withProgram("my tools/opencode", "echo 1.19.5");
  await expect(createOpenCode({ env, path: "/no/such/opencode" }).installation()).rejects.toThrow("/no/such/opencode");
});
