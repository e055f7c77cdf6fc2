import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { confirmPipeline, shell, textOf, useScene, write } from "./support/scene.ts";

describe("a workspace with two folders, on OpenCode 1.x", () => {
  const scene = useScene({
    opencode: 1,
    open(box) {
      box.write("../other/README.md", "# Other\n");
      box.write("../two.code-workspace", JSON.stringify({ folders: [{ path: "other" }, { path: "repo" }] }));
      return join(box.root, "two.code-workspace");
    },
  });

  async function runInRepo(line: string, pipeline: string, ...toggled: string[]) {
    await scene.editor.command("Archer: Run PRD");
    await scene.editor.pick("repo");
    await scene.editor.type("Describe the feature", line);
    await confirmPipeline(scene.editor, pipeline, ...toggled);
  }

  test("parallel steps and a worktree run are live at once in the second folder, and a second window only watches", async () => {
    const { editor, box } = scene;
    scene.script({
      security: [shell("node -p 1"), write("s.txt", "s\n"), { text: "# Secured" }],
      tests: [shell("node -p 2"), write("t.txt", "t\n"), { text: "# Tested" }],
      implementer: [shell("node -p 3"), write("w.txt", "w\n"), { text: "# Apart" }],
    });
    await runInRepo("Side by side", "wide");
    await textOf(editor.statusBar()).toMatch(/2 steps · .* · 2 questions/);
    await textOf(editor.row("node -p 2")).toContain("tests");
    await runInRepo("Elsewhere", "solo", "In a worktree");
    await textOf(editor.statusBar()).toMatch(/2 runs · .* · 3 questions/);

    const second = await editor.openWindow(box.root);
    await second.command("Archer: Focus on Runs View");
    await textOf(second.row("node -p 1")).toContain("answer it where the run was started");
    // Its folder only holds the repository.
    await second.openFile("repo/README.md");
    await second.pressInTitle("Run PRD");
    await second.pick("repo");
    await confirmPipeline(second, "solo");
    await textOf(await second.notification(/\d{8}-\d{6}-/)).toContain("Show Runs");
    await second.closeFolder();
    await second.page.close();

    await editor.pressOnRow("node -p 3", "Allow Once");
    await scene.stands("Elsewhere", /Unverified.*worktree/);
    await editor.command("Archer: Set Permission Mode…");
    await editor.pick("auto-accept");
    await scene.stands("Side by side", "Unverified");
    expect(scene.subjects()).toEqual(["archer(security): Secured", "archer(tests): Tested"]);
    const branch = box.git("branch", "--list", "--format=%(refname:short)", "archer/*");
    expect(scene.subjects(`main..${branch}`)).toEqual(["archer(implementer): Apart"]);
    await expect.poll(scene.servers).toHaveLength(1);

    const opened = editor.page.waitForEvent("popup");
    await editor.chooseFromRowMenu("Elsewhere", "Open Worktree in New Window");
    const folder = new URL((await opened).url()).searchParams.get("folder")!;
    await (await opened).close();
    expect(box.read(join(folder, "w.txt"))).toBe("w\n");
  });

  test("Run Demo goes through its review to a verdict", async () => {
    const { editor, box } = scene;
    await editor.command("Archer: Run Demo");
    await editor.pressInNotification("Ready for your review", "Approve");
    await editor.row("Verdict: Done").waitFor({ timeout: 120_000 });
    await textOf(editor.row("Findings")).toMatch(/0 of \d+ open/);
    expect(box.model.requests).toEqual([]);

    // Its terminals have none of the user's variables, such as the one that marks the sandbox.
    await editor.pressOnRow("adversarial", "Open Session");
    await textOf(editor.terminal()).toContain("scripted");
    expect(scene.openCodes()).toEqual(scene.servers());
  });
});

describe("a folder that is not trusted", () => {
  const scene = useScene({ untrusted: true, settings: { "security.workspace.trust.startupPrompt": "never" } });

  test("runs nothing", async () => {
    await scene.editor.command("Archer: Run PRD");
    await textOf(await scene.editor.notification("not trusted")).toContain("Manage Trust");
    expect(scene.servers()).toEqual([]);
  });
});
