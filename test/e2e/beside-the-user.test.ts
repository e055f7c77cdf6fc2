import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { requestStop } from "../../core/history.ts";
import { adds, inOrder, pipelineSandbox, report, shell, step, write, type PipelineSandbox } from "../support/scenes.ts";

const PRD = "Add a page";
const GREEN = { checks: ["true"] };
const appears = (box: PipelineSandbox, file: string) => expect.poll(() => existsSync(join(box.root, file))).toBe(true);
/** Shell text that says it has got there, and waits for the test's word. */
const pause = (name: string) => `touch ../${name}; until [ -e ../${name}.go ]; do sleep 0.05; done`;

test("what the user saves during the hook or a check stays theirs, and what they had staged is kept", async () => {
  const box = await pipelineSandbox({
    scripts: { a: [] },
    files: { "mine.txt": "old", "both.txt": "old" },
    config: { checks: [`test ! -f a.txt || { ${pause("checking")}; }`] },
  });
  const userStages = () => {
    box.write("both.txt", "staged by the user");
    box.git("add", "both.txt");
    return write("both.txt", "the agent's");
  };
  box.model.scripts.a = inOrder(write("a.txt"), userStages, report("Add a"));
  box.write(".git/hooks/pre-commit", `#!/bin/sh\n${pause("hooking")}\n`, 0o755);
  const running = box.archer([PRD]);
  for (const [moment, file] of [
    ["hooking", "mine.txt"],
    ["checking", "notes.txt"],
  ] as const) {
    await appears(box, moment);
    box.write(file, "half-typed");
    box.write(`../${moment}.go`, "");
  }
  const { stdout } = await running;

  expect([box.filesIn("HEAD"), box.git("status", "--porcelain")]).toEqual([
    ["a.txt", "both.txt"],
    " M mine.txt\n?? notes.txt",
  ]);
  expect(box.git("show", /git show (\S+)/.exec(String(stdout))![1]!)).toBe("staged by the user");
});

test.each(["SIGINT", "SIGKILL"] as const)(
  "after %s, a hook that has set the user's edits aside can put them back",
  async (signal) => {
    const box = await pipelineSandbox({ scripts: { a: [] }, files: { "mine.txt": "old\n" } });
    box.model.scripts.a = inOrder(write("a.txt"), () => (box.write("mine.txt", "my edit\n"), report("Add a")));
    const hook = `git diff > ../aside; git checkout -q -- .; trap 'git apply ../aside; exit 1' INT; ${pause("hooking")}`;
    box.write(".git/hooks/pre-commit", `#!/bin/sh\n${hook}\n`, 0o755);
    const running = box.archer([PRD]);
    await appears(box, "hooking");
    expect(box.read("mine.txt")).toBe("old\n");

    process.kill(running.pid!, signal);
    await running;
    await expect.poll(box.processes).toEqual([]);
    expect(box.read("mine.txt")).toBe("my edit\n");
  },
);

test("an index that stays locked stops the run before the branch moves, so the user's next commit undoes nothing", async () => {
  const box = await pipelineSandbox({ scripts: { a: [] } });
  box.model.scripts.a = inOrder(
    write("README.md", "the feature\n"),
    () => (box.write(".git/index.lock", ""), report("Add a")),
  );
  expect(await box.archer([PRD])).toMatchObject({ exitCode: 1, stderr: expect.stringMatching(/holds .*index\.lock/) });
  rmSync(join(box.repo, ".git/index.lock"));
  box.git("commit", "-q", "--allow-empty", "-m", "Mine");

  await box.archer(["--resume", box.runId()]);
  expect([box.subjects(), box.git("show", "HEAD:README.md")]).toEqual([["Mine", "archer(a): Add a"], "the feature"]);
});

test("history that the user changes during the run is noticed: an amend is followed, a lost commit is made again", async () => {
  const box = await pipelineSandbox({ scripts: { a: adds("a"), b: adds("b"), c: [] } });
  const userRewrites = () => {
    box.git("reset", "-q", "--hard", "HEAD~1");
    box.write("a.txt", "amended");
    box.git("commit", "-qa", "--amend", "--no-edit");
    return write("c.txt");
  };
  box.model.scripts.c = inOrder(userRewrites, report("Add c"));

  await box.archer([PRD]);

  expect(box.subjects()).toEqual(["archer(a): Add a", "archer(c): Add c", "archer(b): Add b"]);
  expect(box.metadata().steps.flatMap(({ commits }) => commits)).toEqual(
    ["HEAD~2", "HEAD", "HEAD~1"].map((name) => box.git("rev-parse", name)),
  );
});

test("what the user changes or deletes after a kill in a command is theirs", async () => {
  const box = await pipelineSandbox({
    scripts: { a: inOrder(shell("echo made > made.txt; sleep 600"), report("Add a")) },
    files: { "my/old.txt": "old" },
  });
  box.write("../notes.txt", "ATTACHED-MARK");
  const running = box.archer([PRD, "--yolo", "--file", "../notes.txt"]);
  await appears(box, "repo/made.txt");
  running.kill("SIGKILL");
  await box.quiet();
  rmSync(join(box.repo, "my/old.txt"));
  rmSync(join(box.root, "notes.txt"));
  box.write("mine.txt", "mine");

  expect((await box.archer(["--resume", box.runId()])).exitCode).toBe(0);
  expect([box.filesIn("HEAD"), box.git("status", "--porcelain")]).toEqual([["made.txt"], " D my/old.txt\n?? mine.txt"]);
});

test("a stop ends a run whose git filter never answers", async () => {
  const box = await pipelineSandbox({ scripts: { a: adds("a") }, files: { ".gitattributes": "a.txt filter=slow\n" } });
  box.git("config", "filter.slow.clean", pause("filtering"));
  const running = box.archer([PRD]);
  await appears(box, "filtering");

  process.kill(running.pid!, "SIGTERM");

  expect((await running).exitCode).toBe(130);
  await expect.poll(box.processes).toEqual([]);
  expect(box.read("a.txt")).toBe("a.txt\n");
});

test("a file that git would not see is named, keeps the verdict from Done, and outlives its worktree", async () => {
  const box = await pipelineSandbox({
    scripts: {
      a: [write("lib/util.js"), write("conf.js", "new"), ...adds("a")],
      b: [write("lib/other.js"), ...adds("b")],
      c: adds("c"),
    },
    steps: [step("a"), { parallel: [step("b"), step("c")] }],
    files: { ".gitignore": "lib/\n", "conf.js": "old" },
    config: GREEN,
  });
  box.git("update-index", "--assume-unchanged", "conf.js");

  const { stdout } = await box.archer([PRD]);

  expect(stdout).toMatch(/Unverified[^]*git ignores: lib\/util\.js, conf\.js, lib\/other\.js/);
  expect(box.runFile("ignored/lib/other.js")).toBe("lib/other.js\n");
});

test("the hook in a sparse checkout sees no file as deleted", async () => {
  const box = await pipelineSandbox({
    scripts: { a: [write("in/a.txt"), report("Add a")] },
    files: { "in/x": "x", "out/y": "y" },
  });
  box.git("sparse-checkout", "set", "in");
  box.write(".git/hooks/pre-commit", "#!/bin/sh\ngit diff --exit-code\n", 0o755);

  expect((await box.archer([PRD])).exitCode).toBe(0);
  expect([box.filesIn("HEAD"), box.git("status", "--porcelain")]).toEqual([["in/a.txt"], ""]);
});

test("what a check fixes is committed and checked, and a secret file's content reaches no model", async () => {
  const box = await pipelineSandbox({
    scripts: { a: [write("a.txt", "bad\n"), shell("rm .env"), report("Add a")], b: [report("Look")] },
    files: { ".env": "PASSWORD=SECRET-MARK\n" },
    config: { checks: ["test ! -f a.txt || echo good > a.txt"] },
  });

  const { stdout } = await box.archer([PRD, "--yolo"]);

  expect([stdout, box.git("show", "HEAD:a.txt"), box.git("status", "--porcelain")]).toEqual([
    expect.stringContaining("Done: "),
    "good",
    "",
  ]);
  expect(box.requestsOf("b")[0]!.text).toContain(".env (deleted, secret");
  expect(box.requestsOf("b")[0]!.text).not.toContain("SECRET-MARK");
});

test("a run that changed nothing is not Done, and a fix does not certify itself", async () => {
  const finding = { id: "F1", severity: "critical", title: "SQL injection", status: "open" };
  const silent = { text: "# Still broken" };
  const box = await pipelineSandbox({
    scripts: {
      a: inOrder(
        { text: "# I could not do it" },
        ...adds("a"),
        report("Fix it", { findings: [{ ...finding, status: "fixed" }] }),
      ),
      review: [report("Review", { findings: [finding] }), silent, silent],
    },
    steps: [step("a"), step("review", { agent: "adversarial", fixRounds: 1 })],
    config: GREEN,
  });

  expect((await box.archer([PRD, "--only", "a"])).stdout).toMatch(/Unverified[^]*The run changed nothing/);
  expect(await box.archer([PRD])).toMatchObject({
    exitCode: 3,
    stdout: expect.stringContaining("findings of review could not be read"),
  });
});

test("another process can stop a run, and that request does not stop its resume", async () => {
  const box = await pipelineSandbox({
    scripts: { a: inOrder({ hang: true }, { ...write("a.txt"), delayMs: 700 }, report("Add a")) },
  });
  const running = box.archer([PRD]);
  await expect.poll(() => box.requestsOf("a")).toHaveLength(1);
  await requestStop(box.env, box.runId());
  expect((await running).exitCode).toBe(130);

  expect((await box.archer(["--resume", box.runId()])).exitCode).toBe(0);
  expect(box.subjects()).toEqual(["archer(a): Add a"]);
});

test("an agent is told to leave alone the user's edit that may have turned a check red", async () => {
  const box = await pipelineSandbox({ scripts: { a: [] }, config: { checks: ["test ! -f half-done.txt"] } });
  const userSaves = () => (box.write("half-done.txt", "mine"), report("Add a"));
  box.model.scripts.a = inOrder(write("a.txt"), userSaves, report("Not mine to mend"));

  const { stdout } = await box.archer([PRD]);

  expect(box.requestsOf("a")[2]!.last).toMatch(/changes of their own in half-done\.txt\. Leave/);
  expect(stdout).toContain("your uncommitted edits were in the tree: half-done.txt");
});
