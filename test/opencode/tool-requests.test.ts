import { join } from "node:path";
import { execa } from "execa";
import fc from "fast-check";
import { expect, test } from "vitest";
import { resultOf } from "../../core/opencode/outcome.ts";
import { outlastsCall, requestOf, withoutBackgroundJob } from "../../core/opencode/tool-requests.ts";
import { createSandbox } from "../support/sandbox.ts";

const place = { directory: "/repo", env: { HOME: "/home/me" } };
const call = (tool: string, input: Record<string, unknown>) => ({ call: "1", tool, input });

test("a call that can act is never let through unasked, whatever its input", () => {
  const tool = fc.constantFrom(
    "bash",
    "shell",
    "write",
    "edit",
    "patch",
    "apply_patch",
    "webfetch",
    "mcp_x",
    "toString",
  );
  const input = fc.dictionary(fc.constantFrom("command", "path", "filePath", "patchText", "url"), fc.jsonValue());
  const isStopped = (name, given) => {
    try {
      return requestOf(call(name, given), place) !== undefined;
    } catch {
      return true;
    }
  };
  fc.assert(fc.property(tool, input, isStopped));
});

test.each([
  ["write", { path: "~/.bashrc", filePath: "a" }, { kind: "write", paths: ["/repo/a", "/home/me/.bashrc"] }],
  ["patch", { patchText: "*** Delete File: ../a b\r\n+*** Add File: text\r\n" }, { kind: "write", paths: ["/a b"] }],
  ["grep", { pattern: ".", include: ".env" }, { kind: "read", paths: ["/repo/.env"] }],
  ["read", { path: "/repository/a" }, { kind: "read", paths: ["/repository/a"] }],
  ["read", { path: ".env.example" }, undefined],
  ["read", { path: "/home/me/.local/share/opencode/tool-output/tool_1" }, undefined],
  ["read", { path: "~/.local/share/opencode/auth.json" }, expect.objectContaining({ kind: "read" })],
])("%s %j", (tool, input, request) => {
  expect(requestOf(call(tool, input), place)).toEqual(request);
});

test("only a lone ampersand makes a command outlast its call", () => {
  const commands = ["serve &", "a & b", "a && b", "a 2>&1", "a &> log", "a |& b"];
  expect(commands.filter((command) => outlastsCall(call("bash", { command })))).toEqual(["serve &", "a & b"]);
});

test("a command that is moved to the shell's background is still the command that was allowed", async () => {
  const box = await createSandbox();
  const command = `cat <<'END' > out.txt # it's a comment\n) $HOME "a" 'b'\nEND`;
  const moved = withoutBackgroundJob(call("shell", { command, background: true }), box.env);
  const { stdout } = await execa("sh", ["-c", `${moved.command as string}; wait`], { cwd: box.repo });
  expect(box.read("out.txt")).toBe(`) $HOME "a" 'b'\n`);
  expect(stdout).toContain(join(box.home, ".local/share/opencode/tool-output"));
});

test("only a whole answer with text and no error is a success", () => {
  const fault = fc.option(fc.record({ name: fc.string(), message: fc.string(), status: fc.nat(599) }), {
    nil: undefined,
    freq: 2,
  });
  const finish = fc.constantFrom("stop", "length", "tool-calls", "unknown", undefined);
  fc.assert(
    fc.property(fc.record({ text: fc.constantFrom("", " \n", "# Done"), finish, fault }), (answer) => {
      const result = resultOf(answer, "a/b");
      if (answer.text === "# Done" && answer.finish === "stop" && !answer.fault)
        expect(result.outcome).toBe("answered");
      else expect(result).toMatchObject({ outcome: "failed", problem: { cure: expect.any(String) } });
    }),
  );
});
