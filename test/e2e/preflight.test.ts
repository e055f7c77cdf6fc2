import { existsSync, mkdirSync, symlinkSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { OPENCODE_VERSIONS } from "../support/sandbox.ts";
import { adds, pipelineSandbox, type PipelineSandbox } from "../support/scenes.ts";

const PRD = "Add a page";

function conflict(box: PipelineSandbox, command: string) {
  for (const branch of ["main", "feature"]) {
    box.git("checkout", "-q", branch);
    box.write("README.md", branch);
    box.git("commit", "-qam", branch);
  }
  expect(() => box.git(command, "main")).toThrow();
}

function commitConfig(box: PipelineSandbox, text: string) {
  box.write(".archer/config.yaml", text);
  box.git("add", "-A");
  box.git("commit", "-qm", "Configure");
}

type Refusal = [name: string, args: string[], message: RegExp, arrange?: (box: PipelineSandbox) => unknown];

const REFUSALS: Refusal[] = [
  ["no PRD", [], /no feature description[^]*--prompt-file/],
  ["an empty PRD", ["  "], /PRD\) is empty/],
  ["a missing prompt file", ["--prompt-file", "nope.md"], /nope\.md does not exist/],
  ["a folder as prompt file", ["--prompt-file", "."], /is a folder/],
  [
    "a PRD past the limit",
    ["--prompt-file", "../big.md"],
    /larger than the limit/,
    (box) => box.write("../big.md", "x".repeat(1_100_000)),
  ],
  ["a PRD without end", ["--prompt-file", "/dev/zero"], /larger than the limit/],
  [
    "a binary PRD",
    ["--prompt-file", "../a.docx"],
    /not plain text/,
    (box) => box.write("../a.docx", "PK\u0003\u0004\0\0"),
  ],
  ["a mistyped command", ["docter"], /Did you mean `archer doctor`/],
  ["a guessed command", ["status"], /Did you mean `archer runs`/],
  ["a lone word", ["cancel"], /"cancel" is no command/],
  ["a short word with a capital", ["Up"], /"Up" is no command/],
  ["a prompt without quotes", ["add", "a", "page"], /archer 'add a page'/],
  ["a file as prompt", ["README.md"], /--prompt-file README\.md/],
  ["an unknown flag", [PRD, "--yollo"], /Did you mean --yolo/],
  ["a bad number", [PRD, "--max-attempts", "0"], /whole number/],
  ["two modes", [PRD, "--yolo", "--smart"], /cannot be used with/],
  ["an unknown step", [PRD, "--only", "bulid"], /bulid[^]*build/],
  ["an unknown run", ["--resume", "zzzz"], /No run has "zzzz"/],
  ["no repository", [PRD, "--dir", "../home"], /not in a git repository/],
  ["no commit", [PRD, "--dir", "../fresh"], /no commit yet/, (box) => box.git("init", "-q", "../fresh")],
  ["a detached HEAD", [PRD], /detached[^]*git switch -c/, (box) => box.git("checkout", "-q", "--detach")],
  ["a rebase", [PRD], /rebase is under way/, (box) => conflict(box, "rebase")],
  ["a merge", [PRD], /merge is under way/, (box) => conflict(box, "merge")],
  [
    "conflict markers among dirty files",
    [PRD, "--include-dirty"],
    /unresolved conflicts in README\.md/,
    (box) => {
      conflict(box, "merge");
      box.git("merge", "--quit");
    },
  ],
  ["an unknown base", [PRD, "--base", "mian"], /"mian"[^]*Did you mean main/],
  [
    "a dirty tree",
    [PRD],
    /1 uncommitted file: 文档\/é x\.ts[^]*--include-dirty/,
    (box) => box.write("文档/é x.ts", ""),
  ],
  ["a secret among dirty files", [PRD, "--include-dirty"], /secret[^]*\.env/, (box) => box.write(".env", "A=1")],
  ["a missing attachment", ["-f", "nope.md", PRD], /attachment nope\.md does not exist/],
  [
    "an attachment past the limit",
    [PRD, "-f", "../big.txt"],
    /larger than the limit of 20/,
    (box) => {
      box.write("../big.txt", "");
      truncateSync(join(box.root, "big.txt"), 5e9);
    },
  ],
  [
    "a project attachment that links out",
    [PRD],
    /docs leads outside the repository/,
    (box) => {
      mkdirSync(join(box.repo, "docs"));
      symlinkSync(join(box.home, ".gitconfig"), join(box.repo, "docs/link.md"));
      commitConfig(box, "attachments: [docs]");
    },
  ],
  [
    "a denied project command",
    [PRD],
    /check command `git push` is denied/,
    (box) => commitConfig(box, "checks: [git push]"),
  ],
  [
    "a mistake in the config",
    [PRD],
    /config\.yaml:2:3[^]*deny/,
    (box) => commitConfig(box, "permissions:\n  denny: [x]"),
  ],
  ["no OpenCode", [PRD], /nowhere/, (box) => (box.env.ARCHER_OPENCODE = join(box.root, "nowhere"))],
];

async function expectRefusal(box: PipelineSandbox, args: string[], message: RegExp) {
  const before = box.git("status", "--porcelain", "--branch");
  const { exitCode, stdout, stderr } = await box.archer(args);
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect({ exitCode, stdout, requests: box.model.requests }).toEqual({ exitCode: 2, stdout: "", requests: [] });
  expect(box.git("status", "--porcelain", "--branch")).toBe(before);
  expect(existsSync(join(box.home, ".archer/runs"))).toBe(false);
  expect(existsSync(join(box.repo, ".git/archer.lock"))).toBe(false);
  await expect.poll(box.processes).toEqual([]);
}

test.each(REFUSALS)("refuses %s, having paid and changed nothing", async (_name, args, message, arrange) => {
  const box = await pipelineSandbox({ scripts: { build: adds("a") } });
  arrange?.(box);
  await expectRefusal(box, args, message);
});

describe.each(OPENCODE_VERSIONS)("on OpenCode %i", (opencode) => {
  test("a model or variant that is not offered is named, with those that are", async () => {
    const box = await pipelineSandbox({ opencode, scripts: { build: [] } });
    await expectRefusal(
      box,
      [PRD, "-p", "fast", "--model", "scripted/build#max"],
      /variants are .*xhigh[^]*offers scripted\/build[^]*--model/,
    );
  });

  test("doctor names the binary and its version, and says how to mend what is wrong", async () => {
    const box = await pipelineSandbox({ opencode, scripts: { build: [] } });
    const healthy = await box.archer(["doctor"]);
    expect(healthy.stdout).toMatch(new RegExp(`✓ OpenCode +${opencode}\\.\\d+\\.\\d+ at ${box.env.ARCHER_OPENCODE}`));
    expect(healthy.exitCode).toBe(0);

    box.write(join(box.home, ".archer/config.yaml"), "");
    const lacking = await box.archer(["doctor"]);
    expect(lacking.stdout).toMatch(/✗ models[^]*openai\/gpt-5\.5#xhigh[^]*--model scripted\/build/);
    expect(lacking.exitCode).toBe(1);
  });
});

test("--dry-run shows where each setting comes from, and needs no OpenCode", async () => {
  const box = await pipelineSandbox({
    scripts: { build: [] },
    files: { ".archer/config.yaml": "defaults: { maxAttempts: 3 }" },
  });
  const { exitCode, stdout } = await box.archer(["# Page\n- [ ] It loads", "--dry-run", "--max-cost", "2"], {
    env: { ARCHER_OPENCODE: "/nowhere" },
  });
  expect(stdout).toMatch(/build +implementer +scripted\/build .*global/);
  expect(stdout).toMatch(/maxAttempts +3 +from project/);
  expect(stdout).toMatch(/maxCost +\$?2.* from flag/);
  expect(stdout).toMatch(/AC1 +It loads/);
  expect(exitCode).toBe(0);
});
