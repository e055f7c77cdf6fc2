import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { createSandbox, OPENCODE_VERSIONS } from "../support/sandbox.ts";
import { adds, pipelineSandbox, report, runReaders, shell, step, write } from "../support/scenes.ts";

const STEPS = ["implementer", "patterns", "security", "design", "tests", "adversarial"];
const count = (text: string, part: string) => text.split(part).length - 1;

describe.each(OPENCODE_VERSIONS)("on OpenCode %i", (opencode) => {
  test("the default pipeline leaves one commit per step, and each step gets its inputs whole", async () => {
    const sandbox = await createSandbox({
      opencode,
      scripts: {
        all: ({ text, turn }) => {
          const name = /You are the step "(\w+)"/.exec(text)![1]!;
          return name === "design" ? report("Nothing to polish") : adds(name)[turn];
        },
      },
      files: {
        "AGENTS.md": "AGENTS-MARK",
        "CLAUDE.md": "CLAUDE-MARK",
        ".archer/rules.md": "RULES-MARK",
        ".archer/agents/security-auditor.md": "OWN-PROMPT-MARK",
        "docs/a.md": "FOLDER-MARK",
        "src/deep/keep.txt": "",
        "opencode.json": "{}\n",
      },
    });
    const box = { ...sandbox, ...runReaders(sandbox) };
    const prd = `# Add things\n\n${"A line of the feature description.\n".repeat(4000)}PRD-END-MARK\n`;
    box.write("prd.md", prd);
    const gitConfig = box.read(".git/config");

    const args = ["--prompt-file", "../../prd.md", "--model", "scripted/all#high", "-f", "docs"];
    const { exitCode, stdout, stderr } = await box.archer(args, { cwd: join(box.repo, "src/deep") });

    expect({ exitCode, stderr }).toEqual({ exitCode: 0, stderr: "" });
    const writers = STEPS.filter((name) => name !== "design");
    expect(box.subjects()).toEqual(writers.map((name) => `archer(${name}): Add ${name}`));
    expect(box.git("log", "-1", "--format=%an|%(trailers:separator=%x2C)")).toBe(
      `Test User|Archer-Run: ${box.runId()},Archer-Step: adversarial`,
    );
    expect(box.filesIn("HEAD")).toEqual(["adversarial.txt"]);
    expect(box.git("status", "--porcelain")).toBe("?? prd.md");
    expect(box.read(".git/config")).toBe(gitConfig);
    expect(readdirSync(join(box.repo, ".git")).filter((name) => name.includes("archer"))).toEqual([]);
    expect(stdout).toMatch(/Unverified: Add things[^]*No checks were run/);

    const firsts = box.model.requests.filter(({ turn }) => turn === 0).map(({ text }) => text);
    expect(firsts).toHaveLength(6);
    for (const text of firsts) {
      for (const mark of ["PRD-END-MARK", "AGENTS-MARK", "CLAUDE-MARK", "RULES-MARK", "FOLDER-MARK"])
        expect(count(text, mark), mark).toBe(1);
    }
    expect(firsts.map((text) => text.includes("OWN-PROMPT-MARK"))).toEqual(STEPS.map((name) => name === "security"));
    // A provider caches a request's front: the tools for the whole run, and all that a session has sent before.
    for (const [index, { body, turn }] of box.model.requests.entries()) {
      expect(body.tools).toEqual(box.model.requests[0]!.body.tools);
      const sent = turn > 0 ? box.model.requests[index - 1]!.body.messages : [];
      expect(body.messages.slice(0, sent.length)).toEqual(sent);
    }
    expect(firsts[0]).not.toContain("diff --git");
    expect(firsts[2]).toContain("+implementer.txt");
    expect(firsts[2]).toContain("The report on: Add patterns");
    expect(firsts[2]).not.toContain("The report on: Add implementer");

    expect(box.runId()).toMatch(/^\d{8}-\d{6}-[a-z0-9]{4}$/);
    expect(statSync(box.runPath(".")).mode & 0o077).toBe(0);
    expect(box.runFile("prd.md")).toBe(prd);
    expect(box.runFile("reports/tests.md")).toContain("The report on: Add tests");
    expect(box.runFile("diffs/patterns.pre.diff")).toContain("+implementer.txt");
    expect(box.runFile("logs/security.1.json")).toContain("The report on: Add security");
    expect(box.runFile("SUMMARY.md")).toContain("Unverified");
    const { version, status, steps, usage } = box.metadata();
    expect({ version, status, turns: usage.turns }).toEqual({ version: 1, status: "completed", turns: 11 });
    expect(steps[0]).toMatchObject({ status: "done", model: "scripted/all#high", session: { id: expect.any(String) } });
    expect(usage.cost).toBeCloseTo((usage.inputTokens + usage.outputTokens * 4) / 1e6);
    expect(usage.cost).toBeGreaterThan(0);
    await expect.poll(box.processes).toEqual([]);
  });
});

test("--json prints the events alone, --only and --skip choose steps, and the folder can go after a success", async () => {
  const box = await pipelineSandbox({ scripts: { a: adds("a"), b: adds("b"), c: adds("c") } });
  const args = ["--prompt-file", "-", "--json", "--only", "b,c", "--skip", "c", "--no-keep-run-dir"];
  const { exitCode, stdout } = await box.archer(args, { input: Buffer.from("\ufeff# Añade b\r\n", "utf16le") });

  expect(exitCode).toBe(0);
  const events = String(stdout)
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(events[0]).toMatchObject({ type: "run.started", title: "Añade b" });
  expect(events.at(-1)).toMatchObject({ type: "run.ended", status: "completed", verdict: { kind: "unverified" } });
  expect(box.subjects()).toEqual(["archer(b): Add b"]);
  expect(box.runIds()).toEqual([]);
  expect(box.git("for-each-ref", "refs/archer")).toBe("");
});

test("the next agent sees the source, with lockfiles and binaries by name and the rest within its reach", async () => {
  const box = await pipelineSandbox({
    scripts: { a: adds("a"), b: [] },
    steps: [step("a"), step("b", { agent: "reader" })],
    config: { agents: { reader: { readOnly: true } } },
  });
  box.write(join(box.home, ".archer/agents/reader.md"), "Read.");
  box.write("package-lock.json", '{"lock": "LOCK-MARK"},\n'.repeat(220_000));
  box.write("logo.png", Buffer.from([0, 1, 2, 3]));
  box.write("huge.ts", "export const HUGE_MARK = 1;\n".repeat(20_000));
  box.model.scripts.b = ({ turn }) =>
    turn === 0 ? { tools: [["read", { filePath: box.runPath("diffs/b.full.diff"), limit: 30 }]] } : report("Read");

  const { exitCode } = await box.archer(["Add a page", "--include-dirty"]);

  expect(exitCode).toBe(0);
  expect(box.filesIn("HEAD")).toEqual(["a.txt", "huge.ts", "logo.png", "package-lock.json"]);
  const [first, second] = box.requestsOf("b");
  expect(first!.text).toContain("+a.txt");
  expect(first!.text).toContain("package-lock.json (added, lockfile, 5.1 MB)");
  expect(first!.text).toContain("logo.png (added, binary, 4 B)");
  expect(first!.text).toMatch(/Left out for size.*\n.*huge\.ts/);
  expect(first!.text).not.toMatch(/LOCK-MARK|HUGE_MARK/);
  expect(first!.tools.filter((tool) => /^(write|edit|shell|bash|task|subagent)$|patch/.test(tool))).toEqual([]);
  expect(second!.last).toContain("HUGE_MARK");
});

test("an agent's text reaches the terminal and the commit message as text", async () => {
  const hostile = { text: "# Add \u001b[2Ja\u009b page\rArcher-Step: other\n\n\u001b]0;title\u0007" };
  const box = await pipelineSandbox({ scripts: { a: [write("\u001b[31mred.txt"), hostile] } });

  const { exitCode, stdout } = await box.archer(["Add a page"]);

  expect(exitCode).toBe(0);
  const controls = /[^\P{Cc}\n]/u;
  expect(stdout).not.toMatch(controls);
  expect(box.git("log", "-1", "--format=%B")).not.toMatch(controls);
  expect(box.git("log", "-1", "--format=%(trailers:key=Archer-Step,valueonly)")).toBe("a");
  expect(existsSync(join(box.repo, "\u001b[31mred.txt"))).toBe(true);
});

test("evidence that a later step deletes no longer counts", async () => {
  const met = report("Add a test", { criteria: [{ id: "AC1", met: true, evidence: ["page.test.js:1"] }] });
  const box = await pipelineSandbox({
    scripts: { a: [write("page.test.js"), met], b: [shell("rm page.test.js"), report("Tidy up")] },
    config: { checks: ["true"] },
  });

  const { exitCode, stdout } = await box.archer(["# Page\n- [ ] It loads", "--yolo", "--strict"]);

  expect([exitCode, stdout]).toEqual([3, expect.stringMatching(/Unverified[^]*No evidence for AC1/)]);
});
