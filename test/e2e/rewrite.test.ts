import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { adds, inOrder, pipelineSandbox, report, shell, write, type PipelineSandbox } from "../support/scenes.ts";

const PRD = "# Add a page";

async function expectRefusal(box: PipelineSandbox, args: string[], message: RegExp) {
  const look = () => [
    box.git("rev-parse", "HEAD"),
    box.git("status", "--porcelain"),
    box.git("diff", "HEAD"),
    box.metadata().steps,
  ];
  const before = look();
  expect(await box.archer(args)).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(message) });
  expect(look()).toEqual(before);
}

test("rewind keeps the old state, spares the user's work, and a resume redoes the rest with an amended PRD", async () => {
  const box = await pipelineSandbox({
    scripts: { a: adds("a"), b: adds("b"), c: inOrder(write("half.txt"), { status: 401 }, ...adds("c")) },
  });
  expect((await box.archer([PRD])).exitCode).toBe(1);
  const id = box.runId();

  await expectRefusal(box, ["rewind", id, "nope"], /no step "nope"/);
  box.write("b.txt", "mine");
  await expectRefusal(box, ["rewind", id, "b"], /uncommitted change to b\.txt/);
  box.git("commit", "-qam", "My own commit");
  await expectRefusal(box, ["rewind", id, "b"], /"My own commit" is not the run's/);
  box.git("reset", "-q", "--hard", "HEAD~1");
  box.write("README.md", "mine");

  const { exitCode, stdout } = await box.archer(["rewind", id, "b"]);
  expect(exitCode).toBe(0);
  expect([box.subjects(), box.git("status", "--porcelain")]).toEqual([["archer(a): Add a"], " M README.md"]);
  const ref = /refs\/archer\/\S+/.exec(String(stdout))![0];
  expect(box.git("ls-tree", "--name-only", ref)).toBe("README.md\na.txt\nb.txt\nhalf.txt");

  expect((await box.archer(["--resume", id, "# Add an AMENDED page"])).exitCode).toBe(0);
  expect(box.subjects()).toEqual(["archer(a): Add a", "archer(b): Add b", "archer(c): Add c"]);
  expect(box.requestsOf("b")[2]).toMatchObject({ turn: 0, text: expect.stringContaining("AMENDED") });
  expect(box.runFile("reports/b.md")).not.toContain("Follow-up");
  expect(box.requestsOf("a")).toHaveLength(2);
});

test("drop takes one commit out for good, changes nothing on a conflict, and leaves the checks to be run again", async () => {
  const box = await pipelineSandbox({
    scripts: { a: adds("a"), b: adds("b"), c: [write("a.txt", "changed\n"), report("Change a")] },
    config: { checks: ["test -e b.txt || ! grep changed a.txt"] },
  });
  expect((await box.archer([PRD])).stdout).toContain("Done: Add a page");
  const id = box.runId();

  await expectRefusal(box, ["drop", id, "a"], /Change a" builds on that work, in a\.txt/);
  expect((await box.archer(["drop", id, "b"])).exitCode).toBe(0);

  expect(box.subjects()).toEqual(["archer(a): Add a", "archer(c): Change a"]);
  expect([existsSync(join(box.repo, "b.txt")), box.git("status", "--porcelain")]).toEqual([false, ""]);
  expect(box.metadata().outcome).toBe("unverified");
  expect(await box.archer(["--resume", id])).toMatchObject({
    exitCode: 3,
    stdout: expect.stringContaining("broken by dropping b"),
  });
  expect((await box.archer(["rewind", id, "a"])).exitCode).toBe(0);
  await box.archer(["--resume", id]);
  expect(box.metadata().steps.map(({ status }) => status)).toEqual(["done", "dropped", "done"]);
  expect(box.requestsOf("b")).toHaveLength(2);
});

test("finish squashes the way the user commits, and refuses commits that are pushed or someone else's", async () => {
  const box = await pipelineSandbox({ scripts: { a: adds("a"), b: adds("b") } });
  await box.archer([PRD]);
  const tree = box.git("rev-parse", "HEAD^{tree}");

  box.git("commit", "-q", "--allow-empty", "-m", "My own commit");
  await expectRefusal(box, ["finish"], /"My own commit" is not the run's/);
  box.git("reset", "-q", "HEAD~1");
  box.git("update-ref", "refs/remotes/origin/feature", "HEAD~1");
  await expectRefusal(box, ["finish"], /pushed to origin\/feature/);
  box.git("update-ref", "-d", "refs/remotes/origin/feature");

  box.write("staged.txt", "mine");
  box.git("add", "staged.txt");
  box.write(".git/hooks/commit-msg", '#!/bin/sh\ngrep -q "^feat" "$1" || { echo NEEDS-A-TYPE; exit 1; }\n', 0o755);
  await expectRefusal(box, ["finish"], /NEEDS-A-TYPE[^]*--message/);
  box.write(
    "../signer",
    '#!/bin/sh\ncat >/dev/null\nprintf "\\n[GNUPG:] SIG_CREATED \\n" >&2\necho SIGNATURE-MARK\n',
    0o755,
  );
  box.git("config", "commit.gpgsign", "true");
  box.git("config", "gpg.program", join(box.root, "signer"));

  expect((await box.archer(["finish", "--message", "feat: add $(a) page"])).exitCode).toBe(0);
  expect(box.subjects()).toEqual(["feat: add $(a) page"]);
  expect(box.git("cat-file", "commit", "HEAD")).toMatch(new RegExp(`tree ${tree}[^]*gpgsig SIGNATURE-MARK`));
  expect(box.git("status", "--porcelain")).toBe("A  staged.txt");
  expect(box.runFile("PR.md")).toContain("Add a page");
  await expectRefusal(box, ["rewind", box.runId(), "b"], /squashed/);
});

test("runs lists the history past a damaged folder, shows one run, and prune keeps what can be resumed", async () => {
  const box = await pipelineSandbox({ scripts: { a: inOrder(...adds("a"), { status: 401 }) } });
  expect((await box.archer(["runs"])).stdout).toContain("No runs yet");
  await box.archer(["The first run"]);
  await box.archer(["The second run"]);
  const [second, first] = JSON.parse(String((await box.archer(["runs", "--json"])).stdout)).map(({ id }) => id);
  mkdirSync(join(box.home, ".archer/runs/20200101-000000-aaaa"));
  box.write(join(box.home, ".archer/runs/20200101-000000-bbbb/metadata.json"), '{"version":1}');

  const list = await box.archer(["runs"]);
  expect(list.stdout).toMatch(
    new RegExp(`^${second} +Failed .*The second run\n${first} +Unverified .*\\$0\\.\\d+ +The first run$`),
  );
  expect([list.exitCode, list.stderr]).toEqual([0, expect.stringContaining("bbbb")]);
  expect((await box.archer(["runs", second])).stdout).toMatch(/opencode auth login[^]*archer --resume/);
  expect(JSON.parse(String((await box.archer(["runs", first, "--json"])).stdout)).verdict.kind).toBe("unverified");

  await box.archer(["runs", "prune", "--older-than", "0d"]);
  expect(box.runIds()).toEqual(["20200101-000000-aaaa", "20200101-000000-bbbb", second]);
});

test("rewind gives back what --include-dirty took in, and its undo gives a run that can be finished", async () => {
  const box = await pipelineSandbox({ scripts: { a: [write("mine.txt", "the agent's"), ...adds("a")], b: adds("b") } });
  box.write("mine.txt", "a day of my work");
  await box.archer([PRD, "--include-dirty"]);
  const id = box.runId();
  await expectRefusal(box, ["--resume", id, "Also add a login form"], /No step .* is left to read a new PRD/);

  await box.archer(["rewind", id, "a"]);
  expect([box.subjects(), box.git("status", "--porcelain"), box.read("mine.txt")]).toEqual([
    [],
    "?? mine.txt",
    "a day of my work",
  ]);
  await box.archer(["--resume", id]);
  expect(box.filesIn("HEAD~1")).toEqual(["a.txt", "mine.txt"]);

  const { stdout } = await box.archer(["rewind", id, "b"]);
  box.git(.../git (reset .*)/.exec(String(stdout))![1]!.split(" "));
  box.model.requests.length = 0;
  await box.archer(["--resume", id]);
  expect([(await box.archer(["finish"])).exitCode, box.model.requests]).toEqual([0, []]);
});

test("rewind spares a file that the user keeps ignored, and takes what a killed command made", async () => {
  const box = await pipelineSandbox({
    files: { "local.json": "{}" },
    scripts: {
      a: [write(".gitignore", "local.json\n"), shell("git rm -q --cached local.json"), report("Untrack it")],
      b: [shell("echo made > made.txt; sleep 600")],
    },
  });
  const running = box.archer([PRD, "--yolo"]);
  await expect.poll(() => existsSync(join(box.repo, "made.txt"))).toBe(true);
  running.kill("SIGKILL");
  await running;
  expect(box.git("ls-tree", "--name-only", "HEAD")).toBe(".gitignore\nREADME.md");

  expect((await box.archer(["rewind", box.runId(), "b"])).exitCode).toBe(0);
  expect(box.git("status", "--porcelain")).toBe("");
  box.write("local.json", "my settings");
  await expectRefusal(box, ["rewind", box.runId(), "a"], /local\.json would be overwritten/);
  expect(box.read("local.json")).toBe("my settings");
});

test("a finish that is killed while a hook waits loses no commit", async () => {
  const box = await pipelineSandbox({ scripts: { a: adds("a"), b: adds("b") } });
  await box.archer([PRD]);
  // A later run without commits is not the one to finish.
  box.model.scripts.a = [];
  expect((await box.archer([PRD, "--only", "a"])).exitCode).toBe(0);
  box.write(".git/hooks/commit-msg", '#!/bin/sh\nrm "$0"\nkill -9 "$(cat ../pid)"\nexit 1\n', 0o755);
  const finishing = box.archer(["finish"]);
  box.write("../pid", String(finishing.pid));
  expect((await finishing).signal).toBe("SIGKILL");
  await expect.poll(box.processes).toEqual([]);

  expect((await box.archer(["finish"])).exitCode).toBe(0);
  expect([box.subjects(), box.filesIn("HEAD"), box.git("status", "--porcelain")]).toEqual([
    ["Add a page"],
    ["a.txt", "b.txt"],
    "",
  ]);
});
