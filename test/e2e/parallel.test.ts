import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { OPENCODE_VERSIONS } from "../support/sandbox.ts";
import { adds, inOrder, pipelineSandbox, report, shell, step, write, type PipelineSandbox } from "../support/scenes.ts";

const PRD = "Add a page";
const edit = (filePath: string, oldString: string, newString: string) => ({
  tools: [["edit", { filePath, oldString, newString }]] as never,
});
const read = (filePath: string) => ({ tools: [["read", { filePath }]] as never });
const group = (...names: string[]) => ({ parallel: names.map((name) => step(name)) });

function expectNothingLeft(box: PipelineSandbox) {
  expect(box.git("worktree", "list").split("\n")).toHaveLength(1);
  expect(box.git("branch", "--format=%(refname:short)")).toBe("feature\nmain");
  expect(readdirSync(join(box.home, ".archer/worktrees"))).toEqual([".gitignore"]);
  expect(box.git("status", "--porcelain")).toBe("");
}

/** Resolves for each caller once all of them have called. */
function meeting(size: number) {
  let open: () => void;
  const everyone = new Promise<void>((resolve) => (open = resolve));
  return () => (--size === 0 && open(), everyone);
}

describe.each(OPENCODE_VERSIONS)("on OpenCode %i", (opencode) => {
  test("a group works at once on copies of the dependencies, and its commits land in the order listed", async () => {
    const meet = meeting(2);
    const box = await pipelineSandbox({
      opencode,
      files: { "shared.txt": "top\n1\n2\n3\n4\nbottom\n", ".gitignore": "node_modules\nlocal.json\n" },
      scripts: {
        first: adds("first"),
        a: inOrder(
          () => meet().then(() => ({ ...read("shared.txt"), delayMs: 500 })),
          edit("shared.txt", "top", "TOP"),
          report("Raise the top"),
        ),
        b: inOrder(
          () => meet().then(() => read("shared.txt")),
          edit("shared.txt", "bottom", "BOTTOM"),
          shell("cat node_modules/dep/index.js local.json first.txt; echo damaged > node_modules/dep/index.js"),
          report("Raise the bottom"),
        ),
        styles: adds("styles"),
        last: [report("Look")],
      },
      steps: [
        step("first"),
        { parallel: [step("a"), step("styles", { when: { changed: ["*.css"] } }), step("b")] },
        step("last"),
      ],
      config: { worktree: { copy: ["local.json"] } },
    });
    box.write("node_modules/dep/index.js", "DEP-MARK\n");
    box.write("local.json", "LOCAL-MARK\n");

    expect((await box.archer([PRD, "--yolo"])).exitCode).toBe(0);

    expect(box.subjects()).toEqual([
      "archer(first): Add first",
      "archer(a): Raise the top",
      "archer(b): Raise the bottom",
    ]);
    expect(box.read("shared.txt")).toBe("TOP\n1\n2\n3\n4\nBOTTOM\n");
    expect(box.requestsOf("b").at(-1)!.last).toContain("DEP-MARK\nLOCAL-MARK\nfirst.txt");
    expect(box.read("node_modules/dep/index.js")).toBe("DEP-MARK\n");
    expect(box.requestsOf("styles")).toEqual([]);
    expect(box.requestsOf("last")[0]!.text).toMatch(/report on: Raise the top[^]*report on: Raise the bottom/);
    expectNothingLeft(box);
  });

  test("after a conflict the later step redoes its part on the merged tree", async () => {
    const redo = [shell("cat same.txt; ls"), write("same.txt", "a and b\n"), write("b.txt"), report("Add b again")];
    const box = await pipelineSandbox({
      opencode,
      scripts: {
        a: [write("same.txt", "a\n"), report("Add a")],
        b: [shell("echo b > same.txt; rm .env"), ...adds("b"), ...redo],
      },
      steps: [group("a", "b")],
      files: { ".env": "KEY=SECRET-MARK\n" },
    });

    expect((await box.archer([PRD, "--yolo"])).exitCode).toBe(0);

    expect(box.subjects()).toEqual(["archer(a): Add a", "archer(b): Add b again"]);
    expect(box.requestsOf("b")[3]!.last).toMatch(/conflicts .* in same\.txt/);
    expect(box.requestsOf("b")[4]!.last).toMatch(/^a\nREADME\.md\nsame\.txt/);
    expect(box.runFile("diffs/b.conflict.diff")).toContain("+b.txt");
    expect(box.runFile("diffs/b.conflict.diff")).not.toContain("SECRET-MARK");
    expect(box.filesIn("HEAD")).toEqual(["b.txt", "same.txt"]);
    expect(box.git("log", "-p")).not.toContain("<<<<");
    expectNothingLeft(box);
  });

  test("a kill inside a group loses no step, and resume redoes only the rest", async () => {
    const box = await pipelineSandbox({
      opencode,
      scripts: { a: adds("a"), b: inOrder(write("b.txt"), { hang: true }, report("Add b")), c: adds("c") },
      steps: [group("a", "b", "c")],
    });
    const running = box.archer([PRD]);
    await expect
      .poll(() => [
        box.subjects().length,
        box.requestsOf("b").length,
        box.runFile("events.jsonl").includes('"step.parked","step":"c"'),
      ])
      .toEqual([1, 2, true]);
    running.kill("SIGKILL");
    await running;
    await expect.poll(box.processes).toEqual([]);

    expect((await box.archer(["--resume", box.runId()])).exitCode).toBe(0);

    expect(box.subjects()).toEqual(["archer(a): Add a", "archer(b): Add b", "archer(c): Add c"]);
    expect(["a", "b", "c"].map((name) => box.requestsOf(name).length)).toEqual([2, 3, 2]);
    expectNothingLeft(box);
  });

  test("two --worktree runs go at once beside a dirty checkout, and prune spares uncommitted work and branches", async () => {
    const meet = meeting(2);
    const box = await pipelineSandbox({
      opencode,
      scripts: { a: [] },
      config: { worktree: { setup: "mkdir -p deps && echo SETUP-MARK > deps/mark" } },
      files: { ".gitignore": "deps\n" },
    });
    box.model.scripts.a = ({ text, turn }) =>
      turn === 0 ? meet().then(() => shell("cat deps/mark")) : adds(/Add (one|two)/.exec(text)![1]!)[turn - 1];
    box.write("README.md", "mine");

    const results = await Promise.all(["Add one", "Add two"].map((prd) => box.archer([prd, "--worktree"])));

    expect(results.map(({ exitCode, stderr }) => [exitCode, stderr])).toEqual([
      [0, ""],
      [0, ""],
    ]);
    const branches = box.runIds().map((id) => `archer/${id}`);
    expect(branches.flatMap((branch) => box.subjects(branch)).sort()).toEqual([
      "archer(a): Add one",
      "archer(a): Add two",
    ]);
    expect(box.model.requests.at(-1)!.text).toContain("SETUP-MARK");
    expect([box.subjects(), box.git("status", "--porcelain")]).toEqual([[], " M README.md"]);

    const [kept, { directory }] = [box.runId(), box.metadata().repository];
    box.write(join(directory, "mine.txt"), "mine");
    expect((await box.archer(["runs", "prune"])).stdout).toContain("0 finished runs");
    expect((await box.archer(["runs", "prune", "--older-than", "0"])).stdout).toMatch(/Kept .*uncommitted work/);
    expect(box.runIds()).toEqual([kept]);
    expect(box.git("worktree", "list").split("\n")).toHaveLength(2);
    expect(box.git("for-each-ref", "--format=%(refname)", "refs/archer")).toBe(`refs/archer/${kept}/head`);
    expect(branches.flatMap((branch) => box.subjects(branch))).toHaveLength(2);
  });
});

test("when one step of a group fails, the others finish and wait for the resume", async () => {
  const box = await pipelineSandbox({
    scripts: {
      a: inOrder(write("a.txt"), { status: 401 }, report("Add a")),
      b: [{ ...write("b.txt"), delayMs: 1000 }, report("Add b")],
    },
    steps: [group("a", "b")],
  });

  expect((await box.archer([PRD])).exitCode).toBe(1);
  expect(box.metadata().steps.map(({ status }) => status)).toEqual(["failed", "done"]);
  expect((await box.archer(["--resume", box.runId()])).exitCode).toBe(0);

  expect(box.subjects()).toEqual(["archer(a): Add a", "archer(b): Add b"]);
  expect(box.requestsOf("b")).toHaveLength(2);
  expectNothingLeft(box);
});

test("a check that only the merge breaks goes back to the step that broke it", async () => {
  const box = await pipelineSandbox({
    scripts: { a: adds("a"), b: [...adds("b"), write("peace.txt"), report("Make peace")], c: adds("c") },
    steps: [group("a", "b", "c")],
    config: { checks: ["test -e peace.txt || ! ls a.txt b.txt"] },
  });

  const { exitCode, stdout } = await box.archer([PRD]);

  expect(box.subjects()).toEqual(["archer(a): Add a", "archer(b): Add b", "archer(c): Add c", "archer(b): Make peace"]);
  expect(box.requestsOf("b")[2]!.last).toMatch(/merged[^]*a\.txt\nb\.txt/);
  expect([exitCode, stdout]).toEqual([0, expect.stringContaining("Done: Add a page")]);
  expectNothingLeft(box);
});

test("the review pipeline needs no PRD and changes nothing", async () => {
  const finding = { id: "F1", severity: "high", title: "Input is trusted", file: "README.md", line: 1, status: "open" };
  const box = await pipelineSandbox({
    scripts: { all: ({ text }) => report("Review", { findings: text.includes('step "security"') ? [finding] : [] }) },
  });
  box.write("README.md", "CHANGE-MARK\n");
  box.git("commit", "-qam", "Mine");

  const { exitCode, stdout } = await box.archer(["-p", "review"]);

  expect([exitCode, stdout]).toEqual([3, expect.stringContaining("Input is trusted")]);
  expect(box.model.requests.map(({ text, tools }) => [text.includes("+CHANGE-MARK"), tools.includes("write")])).toEqual(
    Array(3).fill([true, false]),
  );
  expect(box.subjects()).toEqual(["Mine"]);
  expect(existsSync(join(box.home, ".archer/worktrees"))).toBe(false);
});

test("an editable Python install is not brought along in silence", async () => {
  const box = await pipelineSandbox({ scripts: { a: adds("a") }, files: { ".gitignore": ".venv\n" } });
  box.write(".venv/lib/python3.12/site-packages/__editable__.app.pth", join(box.repo, "src"));
  expect(await box.archer([PRD, "--worktree"])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/editable install[^]*setup/),
  });
});
