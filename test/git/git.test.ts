import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import {
  fileChanges,
  filePatches,
  findBase,
  Git,
  listBranches,
  revertInWorkingTree,
  syncIndex,
  treeChanges,
} from "../../core/git/index.ts";
import { createSandbox } from "../support/sandbox.ts";

const LINES = Array.from({ length: 12 }, (_, index) => `line ${index + 1}\n`).join("");
const RANGE = { from: "HEAD~1", to: "HEAD" };

async function repository(files: Record<string, string | Uint8Array> = {}) {
  const box = await createSandbox({ files });
  const commit = (message: string) => (
    box.git("add", "-A"),
    box.git("commit", "-q", "--allow-empty", "-m", message),
    box.git("rev-parse", "HEAD")
  );
  return { box, commit, git: new Git(box.repo, box.env) };
}

test("a silent failure is an error, and the environment of a hook or an editor changes nothing", async () => {
  const { box } = await repository();
  const env = {
    GIT_DIR: "/nowhere",
    GIT_EDITOR: "vi",
    PAGER: "less",
    GIT_SSH_COMMAND: "ssh",
    GIT_CONFIG_COUNT: "1",
    GIT_CONFIG_KEY_0: "core.editor",
    GIT_CONFIG_VALUE_0: "ed",
  };
  const git = new Git(box.repo, { ...box.env, ...env });
  expect(await git.text(["config", "--get", "core.editor"])).toBe("ed");
  await expect(git.run(["config", "--get", "no.such"])).rejects.toThrow("git config failed");
  await expect(new Git(box.repo, { PATH: box.home }).run(["version"])).rejects.toThrow("git was not found");
});

test("the base is the latest commit shared with either copy of the trunk", async () => {
  const { box, commit, git } = await repository();
  const upstream = commit("On the remote trunk only");
  box.git("update-ref", "refs/remotes/origin/main", upstream);
  const position = { branch: "feature", commit: commit("Mine") };
  expect(await findBase(git, await listBranches(git), undefined, position)).toEqual({
    baseRef: "main",
    base: upstream,
  });
});

test("each patch belongs to its file, past a change of type, a rename and a line that looks like a header", async () => {
  const { box, commit, git } = await repository({ "a-link": "a file\n", "b-old": LINES });
  rmSync(join(box.repo, "a-link"));
  symlinkSync("README.md", join(box.repo, "a-link"));
  box.git("mv", "b-old", "b-new");
  box.write('c "quoted"', "\rdiff --git a/x b/x\n");
  box.write("d", "last\n");
  commit("Change");

  const patches = await filePatches(git, RANGE, await fileChanges(git, RANGE));
  expect(Object.fromEntries(patches)).toEqual({
    "a-link": expect.stringMatching(/-a file[^]*\+README\.md/),
    "b-new": expect.stringContaining("rename from b-old"),
    'c "quoted"': expect.stringContaining("+\rdiff --git a/x"),
    d: expect.stringMatching(/\+last\n$/),
  });
});

test("a hunk is reverted byte for byte, and one that has changed since is left alone", async () => {
  const original = Buffer.from(LINES.replace("line 2", "l\u00efne 2"), "latin1");
  const { box, commit, git } = await repository({ "é x.txt": original });
  box.write("é x.txt", LINES.replace("line 2", "two").replace("line 10", "ten"));
  commit("Change");
  const [file] = await fileChanges(git, RANGE);

  await revertInWorkingTree(git, RANGE, file!, 10);
  expect(box.read("é x.txt")).toBe(LINES.replace("line 2", "two"));
  await expect(revertInWorkingTree(git, RANGE, file!, 6)).rejects.toThrow("no change");
  await expect(revertInWorkingTree(git, RANGE, file!)).rejects.toThrow("has changed there since");
  await revertInWorkingTree(git, RANGE, file!, 2);
  expect(box.git("diff", "HEAD~1")).toBe("");
});

test("an index that an editor has locked for a moment is waited for", async () => {
  const { box, commit, git } = await repository();
  box.write("a.txt", "a");
  commit("Add a");
  box.git("read-tree", "HEAD~1");
  box.write(".git/index.lock", "");
  setTimeout(() => rmSync(join(box.repo, ".git/index.lock")), 300);

  await syncIndex(git, await treeChanges(git, RANGE));
  expect(box.git("status", "--porcelain")).toBe("");
});
