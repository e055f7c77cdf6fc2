import { existsSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { OPENCODE_VERSIONS } from "../support/sandbox.ts";
import { adds, inOrder, pipelineSandbox, report, shell, write } from "../support/scenes.ts";

const PRD = "Add a page";
const TOKEN = `ghp_${"wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx"}`;

describe.each(OPENCODE_VERSIONS)("on OpenCode %i", (opencode) => {
  test("the user's edits, staged changes and commits survive a failure, and stay out of the step's commit", async () => {
    const box = await pipelineSandbox({
      opencode,
      scripts: { a: [] },
      files: { "edited.txt": "old", "staged.txt": "old", "gone.txt": "old" },
    });
    const userWorks = () => {
      box.write("committed.txt", "mine");
      box.git("add", "committed.txt");
      box.git("commit", "-qm", "My own commit");
      box.write("edited.txt", "mine");
      box.write("staged.txt", "mine");
      box.git("add", "staged.txt");
      box.write("notes.txt", "mine");
      return shell('echo "Q&A" >/dev/null; echo made > made.txt && rm gone.txt');
    };
    const missesEdit = {
      tools: [["edit", { filePath: "edited.txt", oldString: "not there", newString: "x" }]] as never,
    };
    box.model.scripts.a = inOrder(write("a.txt"), userWorks, missesEdit, { status: 401 }, report("Add a"));

    const failed = await box.archer([PRD, "--yolo"]);
    expect(failed.exitCode).toBe(1);
    expect(box.subjects()).toEqual(["My own commit"]);
    expect([box.read("a.txt"), box.read("made.txt"), box.read("edited.txt")]).toEqual(["a.txt\n", "made\n", "mine"]);

    const resumed = await box.archer(["--resume", box.runId().slice(-4)]);
    expect(resumed.exitCode).toBe(0);
    expect(box.subjects()).toEqual(["My own commit", "archer(a): Add a"]);
    expect(box.filesIn("HEAD")).toEqual(["a.txt", "gone.txt", "made.txt"]);
    expect(box.git("status", "--porcelain")).toBe(" M edited.txt\nM  staged.txt\n?? notes.txt");
    expect(box.runFile("SUMMARY.md")).toMatch(/Your own changes[^]*edited\.txt/);
  });

  test("odd names, renames, modes, links and line ends are right in the commit and the next diff", async () => {
    const names = ["文档/é x.ts", "-rf", "a[1].ts", "a1.ts", ":odd*"];
    const long = "a line\n".repeat(20);
    const box = await pipelineSandbox({
      opencode,
      repoName: "my répo",
      files: { "old.txt": long, "run.sh": "", "real/keep.txt": "", "was-file": "", "docs/x.md": "x" },
      scripts: {
        a: [
          ...names.filter((name) => name !== "a1.ts").map((name) => write(name)),
          write("crlf.txt", "one\r\ntwo\r\n"),
          write("link/through.txt"),
          shell("mv old.txt new.txt && chmod +x run.sh && rm was-file && mkdir was-file && echo x > was-file/now"),
          shell("mv docs site && ln -s site docs"),
          report("Add odd files"),
        ],
        b: [report("Look")],
      },
    });
    symlinkSync("real", join(box.repo, "link"));
    box.git("add", "link");
    box.git("commit", "-qm", "Link");
    for (const [key, value] of Object.entries({
      "core.autocrlf": "true",
      "color.ui": "always",
      "diff.noprefix": "true",
      "diff.external": "false",
      "status.showUntrackedFiles": "no",
    })) {
      box.git("config", key, value);
    }

    expect((await box.archer([PRD, "--yolo"])).exitCode).toBe(0);

    const expected = [
      ...names.filter((name) => name !== "a1.ts"),
      "crlf.txt",
      "real/through.txt",
      "new.txt",
      "old.txt",
      "run.sh",
      "was-file",
      "was-file/now",
      "docs",
      "docs/x.md",
      "site/x.md",
    ];
    expect(box.filesIn("HEAD").sort()).toEqual(expected.sort());
    expect(box.git("ls-tree", "HEAD", "run.sh")).toMatch(/^100755/);
    expect(box.git("cat-file", "blob", "HEAD:crlf.txt")).toBe("one\ntwo");
    expect(box.git("status", "--porcelain", "-uall")).toBe("");
    expect(box.requestsOf("b")[0]!.text).toMatch(/rename from old\.txt[^]*new mode 100755[^]*\+\+\+ b\/文档\/é x\.ts/);
  });
});

test("a switch of branch stops the run before it commits, and resume names the right branch and repository", async () => {
  const box = await pipelineSandbox({ scripts: { a: [] } });
  box.model.scripts.a = inOrder(write("a.txt"), () => (box.git("switch", "-qc", "other"), report("Add a")));

  const stopped = await box.archer([PRD]);
  expect(stopped.exitCode).toBe(1);
  expect(stopped.stderr).toContain("git switch feature");
  expect([...box.subjects("other"), ...box.subjects("feature")]).toEqual([]);

  expect(await box.archer(["--resume", box.runId()])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("git switch feature"),
  });
  expect(await box.archer(["--resume", box.runId()], { cwd: box.home })).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(box.repo),
  });

  box.git("switch", "-q", "feature");
  expect((await box.archer(["--resume", box.runId()])).exitCode).toBe(0);
  expect(box.subjects()).toEqual(["archer(a): Add a"]);
  expect(box.model.requests).toHaveLength(2);
});

test("a secret is stored nowhere in git, and the run goes on once it is ignored or accepted", async () => {
  const turns = [
    write(".env", "A=1\n"),
    write(".env.example", "A=\n"),
    write("src/api.ts", `// API\nconst token = "${TOKEN}";\n`),
    report(`Use ${TOKEN}`),
  ];
  const box = await pipelineSandbox({ scripts: { a: turns } });
  const objects = box.git("count-objects");

  const stopped = await box.archer([PRD, "--yolo"]);
  expect(stopped.exitCode).toBe(1);
  expect(stopped.stderr).toMatch(/\.env:[^]*src\/api\.ts:2[^]*--accept-secret/);
  expect(stopped.stderr).not.toContain(TOKEN);
  expect(box.git("count-objects")).toBe(objects);
  expect(box.git("status", "--porcelain", "-uall")).toBe("?? .env\n?? .env.example\n?? src/api.ts");

  box.write(".git/info/exclude", ".env\n");
  expect((await box.archer(["--resume", box.runId(), "--accept-secret", "src/api.ts"])).exitCode).toBe(0);
  expect(box.filesIn("HEAD")).toEqual([".env.example", "src/api.ts"]);
  expect(box.git("log", "--all")).not.toContain(TOKEN);
});

describe("the pre-commit hook", () => {
  const hook = (body: string) => `#!/bin/sh\n${body}\n`;

  test("may reformat, sees only the step's files, and neither a signer nor commit-msg is asked", async () => {
    const box = await pipelineSandbox({ scripts: { a: [] } });
    box.model.scripts.a = inOrder(write("a.txt", "raw\n"), () => (box.write("mine.txt", "mine"), report("Add a")));
    box.write(
      "hooks/pre-commit",
      hook(
        "git diff --cached --name-only > ../seen; git add -A; grep -q formatted a.txt || { echo formatted > a.txt; exit 1; }",
      ),
      0o755,
    );
    box.write("hooks/commit-msg", hook("exit 1"), 0o755);
    box.write("../signer", hook("sleep 600"), 0o755);
    box.git("add", "-A");
    box.git("commit", "-qm", "Hooks");
    for (const [key, value] of Object.entries({
      "core.hooksPath": "hooks",
      "commit.gpgsign": "true",
      "gpg.program": join(box.root, "signer"),
    }))
      box.git("config", key, value);

    expect((await box.archer([PRD, "--dir", "hooks"])).exitCode).toBe(0);

    expect(box.git("show", "HEAD:a.txt")).toBe("formatted");
    expect(box.read("../seen")).toBe("a.txt\n");
    expect(box.git("status", "--porcelain")).toBe("?? mine.txt");
    expect(box.model.requests).toHaveLength(2);
  });

  test("is ended at its timeout, with the work kept", async () => {
    const box = await pipelineSandbox({ scripts: { a: adds("a") }, config: { defaults: { checkTimeout: "1s" } } });
    box.write(".git/hooks/pre-commit", hook("sleep 600"), 0o755);

    const stopped = await box.archer([PRD, "--max-attempts", "1"]);
    expect(stopped).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("ended at its timeout") });
    expect(box.git("status", "--porcelain")).toBe("?? a.txt");
    expect(box.processes()).toEqual([]);
  });

  test("has its objection sent to the agent, and --no-verify gets past it", async () => {
    const box = await pipelineSandbox({ scripts: { a: [...adds("a"), report("Try to mend it")] } });
    box.write(".git/hooks/pre-commit", hook("echo NO-TABS-PLEASE >&2; exit 1"), 0o755);

    const stopped = await box.archer([PRD]);
    expect(stopped.exitCode).toBe(1);
    expect(stopped.stderr).toMatch(/hooks\/pre-commit[^]*NO-TABS-PLEASE[^]*--no-verify/);
    expect(box.model.requests.at(-1)!.last).toContain("NO-TABS-PLEASE");
    expect(box.git("status", "--porcelain")).toBe("?? a.txt");

    expect((await box.archer(["--resume", box.runId(), "--no-verify"])).exitCode).toBe(0);
    expect(box.subjects()).toEqual(["archer(a): Add a"]);
    expect(box.runFile("reports/a.md")).toMatch(/^# Add a[^]*# Try to mend it/);
  });
});

describe("odd repositories", () => {
  test("a trunk of any name, a linked worktree and no identity", async () => {
    const box = await pipelineSandbox({ branch: "stable", scripts: { a: adds("a"), b: [report("Look")] } });
    box.write("earlier.txt", "EARLIER-WORK\n");
    box.git("add", "-A");
    box.git("commit", "-qm", "Earlier");
    box.git("worktree", "add", "-q", "-b", "linked", "../linked");
    rmSync(join(box.home, ".gitconfig"));

    expect((await box.archer([PRD, "--dir", "../linked"])).exitCode).toBe(0);

    expect(box.git("log", "-1", "--format=%an %s", "linked")).toBe("Archer archer(a): Add a");
    expect(box.metadata().repository.baseRef).toBe("stable");
    expect(box.requestsOf("b")[0]!.text).toContain("+EARLIER-WORK");
  });

  test("a shallow clone that has only origin/main", async () => {
    const box = await pipelineSandbox({ scripts: { a: adds("a") } });
    box.git("commit", "-q", "--allow-empty", "-m", "Second");
    box.git("clone", "-q", "--depth=1", "--no-single-branch", `file://${box.repo}`, "../clone");
    box.git("-C", "../clone", "remote", "set-head", "origin", "--delete");

    expect((await box.archer([PRD, "--dir", "../clone"])).exitCode).toBe(0);

    expect(box.metadata().repository.baseRef).toBe("origin/main");
    expect(box.git("-C", "../clone", "log", "-1", "--format=%s")).toBe("archer(a): Add a");
  });

  test("an edit in a submodule is kept and named, and a filter that is not installed is named", async () => {
    const box = await pipelineSandbox({
      scripts: { a: [write("lib/inner.txt"), ...adds("a")], b: [write("big.bin"), report("Add big")] },
      files: { ".gitattributes": "*.bin filter=lfs\n" },
    });
    box.git("clone", "-q", ".", "../lib");
    box.git("-c", "protocol.file.allow=always", "submodule", "-q", "add", join(box.root, "lib"), "lib");
    box.git("commit", "-qm", "Submodule");
    box.git("config", "filter.lfs.clean", "no-such-lfs clean");
    box.git("config", "filter.lfs.required", "true");

    const { exitCode, stdout, stderr } = await box.archer([PRD]);

    expect(exitCode).toBe(1);
    expect(box.filesIn("HEAD")).toEqual(["a.txt"]);
    expect(stdout).toContain("Edited inside a submodule, kept but not committed: lib");
    expect(stderr).toContain('git filter "lfs"');
    expect(["lib/inner.txt", "big.bin"].map((file) => existsSync(join(box.repo, file)))).toEqual([true, true]);
  });
});
