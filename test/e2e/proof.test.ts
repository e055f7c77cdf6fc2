import { existsSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, test } from "vitest";
import which from "which";
import { stringify } from "yaml";
import { createSandbox } from "../support/sandbox.ts";
import { report as reportWith, write } from "../support/scenes.ts";

const PRD = "# Doubling\n\nUsers need it.\n\n- [ ] It doubles a number";

const STACKS = {
  Node: {
    check: "npm test",
    file: "double.js",
    code: (factor) => `exports.double = (n) => n * ${factor};\n`,
    files: {
      "package.json": JSON.stringify({ scripts: { test: "node --test", lint: "eslint --fix ." } }),
      "double.test.js": 'require("node:assert").equal(require("./double.js").double(2), 4, "two doubled");\n',
    },
  },
  Python: {
    check: "python3 -m unittest discover -s tests",
    file: "double.py",
    code: (factor) => `def double(n):\n    return n * ${factor}\n`,
    files: {
      "tests/test_double.py": `import unittest
from double import double

class Double(unittest.TestCase):
    def test_two(self):
        self.assertEqual(double(2), 4, "two doubled")
`,
    },
  },
};

const report = (block) => reportWith("Do the job", block);
const MALFORMED = { text: '# Report\n\n```archer\n{"findings": [{"severity": "blocker"}]}\n```' };

async function project(stack, config = {}) {
  const box = await createSandbox({
    scripts: { builder: [], reviewer: [] },
    files: { ...stack.files, [stack.file]: stack.code(2) },
  });
  const pipeline = (fixRounds) => ({ steps: ["implementer", { agent: "adversarial", name: "review", fixRounds }] });
  const agents = { implementer: { model: "scripted/builder" }, adversarial: { model: "scripted/reviewer" } };
  const pipelines = { default: pipeline(0), fixing: pipeline(1) };
  box.write(join(box.home, ".archer/config.yaml"), stringify({ agents, pipelines, ...config }));

  const latest = async () => JSON.parse((await box.archer(["runs", "--json"])).stdout)[0].id;
  const recorded = async (id) => JSON.parse((await box.archer(["runs", id, "--json"])).stdout);
  return {
    ...box,
    recorded,
    asked: (model) => box.model.requests.filter((request) => request.model === model).map(({ last }) => last),
    /** Each model gives its turns in order, whatever the session. */
    async run(args, { builder = [], reviewer = [] } = {}) {
      box.model.requests.length = 0;
      Object.assign(box.model.scripts, { builder: () => builder.shift(), reviewer: () => reviewer.shift() });
      const { exitCode, stdout, stderr } = await box.archer(args);
      expect(exitCode, stderr).toBeOneOf([0, 3]);
      const run = await recorded(await latest());
      const read = (file) => box.read(join(box.home, ".archer/runs", run.id, file));
      return { ...run, exitCode, stdout, read };
    },
  };
}

describe.each(Object.entries(STACKS))("in a %s repository", (name, stack) => {
  // `npm test` needs only Node and git. CI has Python, and fails without it.
  beforeEach(({ skip }) => skip(name === "Python" && !process.env.CI && !which.sync("python3", { nothrow: true })));
  const met = { id: "AC1", met: true, evidence: [`${stack.file}:1`] };
  const leak = { id: "F1", severity: "critical", title: "The number is logged", file: stack.file, line: 1 };

  test("a broken check needs attention, until the agent mends it", async () => {
    const box = await project(stack);
    const broken = await box.run([PRD], {
      builder: [write(stack.file, stack.code(3)), report(), report()],
      reviewer: [report({ criteria: [met] })],
    });
    expect(broken).toMatchObject({ exitCode: 3, checks: [{ command: stack.check, brokenBy: "implementer" }] });
    expect(broken.stdout).toContain("Needs attention");
    expect(broken.read("SUMMARY.md")).toMatch(/^# Needs attention: Doubling\n\n- .* fails, broken by implementer/);
    expect(box.asked("builder").at(-1)).toContain("two doubled");
    expect(box.asked("reviewer")[0]).toContain("two doubled");
    expect(box.git("show", `HEAD:${stack.file}`)).toContain("n * 3");

    await box.archer(["rewind", broken.id, "implementer"]);
    const mended = await box.run(["--resume", broken.id], {
      builder: [write(stack.file, stack.code(3)), report(), write(stack.file, stack.code("(1 + 1)")), report()],
      reviewer: [report({ criteria: [met] })],
    });
    expect(mended).toMatchObject({ exitCode: 0, outcome: "done", checks: [{ status: "green" }] });
    expect(box.git("rev-list", "--count", "main..")).toBe("1");
    expect(box.git("status", "--short")).toBe("");
  });

  test("a fix round closes a finding and a criterion, and finish makes one commit of it all", async () => {
    const box = await project(stack);
    const run = await box.run([PRD, "--pipeline", "fixing"], {
      builder: [write("a.txt", "a"), report(), write("b.txt", "b"), report()],
      reviewer: [
        report({ findings: [leak], criteria: [{ id: "AC1", met: false }] }),
        report({ findings: [{ ...leak, status: "fixed" }], criteria: [met] }),
      ],
    });
    expect(run).toMatchObject({ exitCode: 0, outcome: "done", findings: [{ id: "F1", status: "fixed" }] });
    expect(box.asked("builder")[2]).toMatch(/AC1 \(unmet.*The number is logged/s);
    expect(box.git("log", "--format=%s", "main..")).toBe(
      "archer(review-fix): Do the job\narcher(implementer): Do the job",
    );

    expect((await box.archer(["finish", "--message", "Add doubling"])).exitCode).toBe(0);
    expect(box.git("log", "--format=%s", "--name-only", "main..")).toBe("Add doubling\n\na.txt\nb.txt");
    expect(run.read("PR.md")).toContain(`| AC1 | It doubles a number | met | \`${stack.file}:1\` |`);
  });

  test("a finding outlives a later step's silence and its own F1, until the user dismisses it", async () => {
    const box = await project(stack);
    const typo = { id: "F1", severity: "low", title: "A typo", status: "fixed" };
    const run = await box.run([PRD], {
      builder: [write("a.txt", "a"), report({ findings: [leak] })],
      reviewer: [report({ findings: [typo], criteria: [met] })],
    });
    expect(run).toMatchObject({ exitCode: 3, findings: [{ ...leak, status: "open" }, { id: "F2" }] });
    expect(box.asked("reviewer")[0]).toContain(leak.title);
    expect(JSON.parse(run.read("findings.sarif")).runs[0].results).toMatchObject([{ level: "error" }]);

    expect((await box.archer(["dismiss", run.id, "F9", "--reason", "No such thing"])).exitCode).toBe(2);
    expect((await box.archer(["dismiss", run.id, "F1", "--reason", "It is public"])).exitCode).toBe(0);
    expect((await box.recorded(run.id)).outcome).toBe("done");
    expect(run.read("SUMMARY.md")).toMatch(/^# Done.*dismissed: It is public/s);
  });

  test("an unmet criterion and an unreadable block need attention, and made-up evidence proves nothing", async () => {
    const box = await project(stack);
    const run = await box.run([PRD], {
      builder: [write("a.txt", "a"), report({ criteria: [{ id: "AC1", met: false }] })],
      reviewer: [MALFORMED, MALFORMED],
    });
    expect(run.exitCode).toBe(3);
    expect(run.verdict.problems).toEqual([expect.stringMatching(/^AC1 is not met/), expect.stringMatching(/review/)]);
    expect(box.asked("reviewer")).toEqual([expect.any(String), expect.stringContaining("findings[0].severity")]);

    await box.archer(["rewind", run.id, "review"]);
    const invented = await box.run(["--resume", run.id], {
      reviewer: [report({ criteria: [{ ...met, evidence: [`${stack.file}:99`] }] })],
    });
    expect(invented).toMatchObject({ exitCode: 3, criteria: [{ status: "unmet" }] });

    await box.archer(["rewind", run.id, "review"]);
    const restated = await box.run(["--resume", run.id], { reviewer: [MALFORMED, report({ criteria: [met] })] });
    expect(restated).toMatchObject({ exitCode: 0, outcome: "done" });
  });
});

test("what cannot be confirmed is unverified, and exits 3 only with --strict", async () => {
  const box = await project(STACKS.Node, { checks: ["echo x > left.log; exit 1"] });
  const redAtStart = await box.run([PRD], { builder: [write("a.txt", "a"), report()], reviewer: [{ text: "# Fine" }] });
  expect(redAtStart).toMatchObject({ exitCode: 0, outcome: "unverified", uncommitted: { "left.log": "check" } });
  expect(redAtStart.verdict.doubts.join("\n")).toMatch(/as it did at the start\n.*block from review\n.*AC1/);
  expect(box.asked("builder")).toHaveLength(2);
  expect(box.git("diff", "--name-only", "main..")).toBe("a.txt");

  box.git("clean", "-f");
  const strict = await box.run(["No criteria here", "--only", "implementer", "--no-checks", "--strict"]);
  expect(strict).toMatchObject({
    exitCode: 3,
    verdict: { kind: "unverified", doubts: ["The run changed nothing", "No checks were run"] },
  });
  expect(existsSync(join(box.repo, "left.log"))).toBe(false);
});

test("a check that hangs ends at its timeout with its processes, and dropping the step clears it", async () => {
  const checks = ["read answer; if [ -f hang ]; then sleep 600 & sleep 600; fi"];
  const box = await project(STACKS.Node, { checks, defaults: { checkTimeout: "2s", maxAttempts: 1 } });
  const run = await box.run(["Hang the check", "--only", "implementer"], { builder: [write("hang", "x"), report()] });
  expect(run).toMatchObject({ exitCode: 3, verdict: { problems: [expect.stringContaining("timed out, broken by")] } });
  await expect.poll(box.processes).toEqual([]);

  await box.archer(["drop", run.id, "implementer"]);
  expect((await box.recorded(run.id)).outcome).not.toBe("done");
  expect(await box.run(["--resume", run.id])).toMatchObject({ exitCode: 0, outcome: "done" });
});

test("a check that is found but denied keeps the run from being done", async () => {
  const scripts = { lint: "node -v", test: "git submodule update --init && node --test" };
  const box = await project({ ...STACKS.Node, files: { "package.json": JSON.stringify({ scripts }) } });
  const { stdout } = await box.run(["--only", "implementer", "Triple the number"], {
    builder: [write("double.js", STACKS.Node.code(3)), report()],
  });
  expect(stdout).toContain("The check `npm test` is not run: in the script test: git may not reach");
  expect(stdout).toMatch(/^Unverified[^]*`npm test` was not run/m);
});

test("a monorepo's checks leave out a folder that git ignores", async () => {
  const manifest = JSON.stringify({ scripts: { test: "node --test" } });
  const files = { ".gitignore": "old-copy/\n", "web/package.json": manifest, "old-copy/package.json": manifest };
  const box = await createSandbox({ files });
  const { stdout } = await box.archer([PRD, "--dry-run", "--json"]);
  expect(JSON.parse(stdout).checks).toEqual(["cd web && npm test"]);
});
