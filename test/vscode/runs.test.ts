import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { retried } from "./support/editor.ts";
import { confirmPipeline, shell, textOf, useScene, write } from "./support/scene.ts";

const LIST = Array.from({ length: 30 }, (_, index) => `item ${index + 1}\n`).join("");
const scene = useScene({
  files: { "prd.md": "", "list.txt": LIST, "old.txt": "a file that moves\n", "gone.txt": "bye\n" },
});

const { servers } = scene;

test("the sidebar and the walkthrough welcome, and no server runs until one is needed", async () => {
  await scene.editor.page.getByRole("tab", { name: "Archer" }).click();
  await textOf(scene.editor.page.locator(".sidebar")).toContain("Describe a feature");
  await retried(async () => {
    await scene.editor.command("Archer: Get Started");
    await scene.editor.page.getByRole("button", { name: "Find OpenCode", exact: true }).click({ timeout: 5000 });
  });
  await scene.editor.notification(/Found OpenCode 2\./);
  expect(servers()).toEqual([]);
});

test("an unsaved PRD runs to its last commit, with questions answered from a notification and from the tree", async () => {
  const { editor, box } = scene;
  scene.script({
    implementer: [
      shell("node -e 'console.log(6 * 7)'"),
      write("greet.js", "export const greet = 1;\n"),
      { text: "# Add a greeting" },
    ],
    tests: [
      shell("node -p '\"[x](command:archer.stop)\".length * 100'"),
      write("greet.test.js", "// ok\n"),
      { text: "# Test it" },
    ],
  });
  await editor.edit("prd.md", "# Greet the user");
  // A word that is selected by chance is not taken for the PRD.
  await editor.page.keyboard.press("Shift+ArrowLeft");
  await textOf(editor.statusBar()).toContain("1 selected");
  await editor.pressInTitle("Run PRD");
  await editor.pickerRow("The selection").waitFor();
  await editor.pick("prd.md");
  await confirmPipeline(editor, "pair");

  await textOf(editor.statusBar()).toMatch(/implementer · \$0\.\d+ · 1 question[^]*off \(asks\)/);
  await textOf(editor.page.getByRole("tab", { name: "Archer" })).toBe("1");
  await editor.pressInNotification("implementer asks for permission", "Allow Once");

  const second = await editor.notification("tests asks for permission");
  expect(await second.locator(".notification-list-item-message a").count()).toBe(0);
  await editor.hideNotifications();
  await textOf(editor.webview().getByRole("region", { name: "tests asks for permission" })).toContain("node -p");
  await editor.pressOnRow(/^node -p/, "Allow Once");
  await editor.row(/^node -p/).waitFor({ state: "detached" });
  await editor.pressInNotification("tests asks for permission", "Reject");
  await editor.notification("no longer open");

  await scene.stands("Greet the user", /Unverified · .*\$0\.\d+/);
  expect(scene.subjects()).toEqual(["archer(implementer): Add a greeting", "archer(tests): Test it"]);
  expect(box.model.requests[0]!.text).toContain("# Greet the user");
  expect(box.model.requests.map(({ last }) => last.trim())).toEqual(expect.arrayContaining(["42", "2400"]));
  await textOf(editor.webview().getByRole("region", { name: "Unverified" })).toContain("No checks were run");
  expect(servers()).toHaveLength(1);

  await editor.discardEdits();
});

test("added, deleted, renamed, binary and oddly named files are right in both diff editors", async () => {
  const {
    editor,
    box,
    editor: { page },
  } = scene;
  const odd = ["文档/é x.ts", "-rf", "a[1] #%20?.ts"];
  box.write("../icon.png", readFileSync("extension/media/icon.png"));
  box.write(
    "../change.sh",
    "mv old.txt new.txt; rm gone.txt; printf 'a\\0b' > blob.bin; cp ../icon.png .; echo last >> list.txt",
  );
  scene.script({
    implementer: [
      shell("sh ../change.sh"),
      ...odd.map((name) => write(name, `// in ${name}\n`)),
      { text: "# Odd files" },
    ],
  });
  await scene.run("Odd files", "solo");
  await editor.pressOnRow("sh ../change.sh", "Allow Once");
  await scene.stands("Odd files", "Unverified");
  await editor.command("Notifications: Clear All Notifications");
  // The text comes from git, not from the checkout.
  box.git("reset", "-q", "--hard", "main");

  await editor.expand("implementer");
  const side = (which: string) => textOf(page.locator(`.editor-instance .editor.${which} .view-lines`));
  for (const name of odd) {
    await editor.row(name.split("/").at(-1)!).click();
    await side("modified").toContain(`// in ${name}`);
  }
  await editor.row("icon.png").click();
  await expect
    .poll(() =>
      editor
        .webview()
        .locator("img")
        .evaluate((image) => image.naturalWidth),
    )
    .toBe(256);
  await editor.row("gone.txt").click();
  await side("original").toContain("bye");
  await editor.row("new.txt").click();
  await textOf(editor.activeTab()).toContain("old.txt → new.txt (implementer)");
  await side("original").toContain("a file that moves");

  await page.setViewportSize({ width: 1440, height: 1700 });
  await editor.pressOnRow("implementer", "Open Changes");
  await textOf(editor.activeTab()).toMatch(/implementer: Odd files.*8 files/);
  for (const expected of ["Binary file, 3 B", "// in 文档/é x.ts", "bye", "last"])
    await textOf(page.locator(".multiDiffEditor")).toContain(expected);
  await page.setViewportSize({ width: 1440, height: 900 });
});

test("a report is rendered, its references open the file, and what is hostile in it stays text", async () => {
  const { editor } = scene;
  const hostile = [
    "<script>document.body.remove()</script>",
    "<img src=x onerror=alert(1)>",
    "[run me](command:workbench.action.closeAllEditors)",
  ];
  const report = `# A report\n\nSee **this** at list.txt:21.\n\n${hostile.join("\n\n")}\n\n![pixel](https://example.invalid/p.png)`;
  scene.script({ implementer: [{ text: report }] });
  await scene.run("Only a report", "solo");
  await scene.stands("Only a report", "Unverified");
  await editor.expand("implementer");
  await editor.row("Report").click();

  const article = editor.webview().locator("article");
  await textOf(article.locator("h1, strong")).toBe("A report\nthis");
  for (const text of hostile) await textOf(article).toContain(text);
  expect(await article.locator("script, img, a[href^='command']").count()).toBe(0);
  await article.getByRole("link", { name: "list.txt:21" }).press("Enter");
  await textOf(editor.activeTab()).toContain("list.txt");
  await textOf(editor.statusBar()).toContain("Ln 21,");
});

test("Stop interrupts a run and keeps its work, which Resume can commit as the step", async () => {
  const { editor, box } = scene;
  scene.script({ implementer: [write("half.txt", "half\n"), { hang: true }] });
  await scene.run("Stop me", "solo");
  await expect.poll(() => box.model.requests.length).toBe(2);
  await editor.pressOnRow("Stop me", "Stop Run");
  await scene.stands("Stop me", "Interrupted");
  expect([scene.subjects(), box.read("half.txt")]).toEqual([[], "half\n"]);

  await editor.pressOnRow("Stop me", "Resume Run");
  await editor.webview().getByRole("button", { name: "Commit and Move On" }).click();
  await scene.stands("Stop me", "Unverified");
  expect(box.git("show", "HEAD:half.txt")).toBe("half");
});

test("a run that the CLI drives appears in the tree, live, is stopped and resumed there, and moves the one before it to the history", async () => {
  const { editor, box } = scene;
  scene.script({ implementer: [write("cli.txt", "x\n"), { hang: true }] });
  await editor.command("Archer: Focus on Runs View");
  const cli = box.archer(["From the terminal", "-p", "solo"]);
  await scene.stands("From the terminal", "0/1");
  await textOf(editor.statusBar()).toContain("implementer");
  await expect.poll(() => box.model.requests.length).toBe(2);
  await editor.pressOnRow("From the terminal", "Stop Run");
  expect((await cli).exitCode).toBe(130);

  scene.script({ implementer: () => ({ text: "# From afar" }) });
  await editor.pressOnRow("From the terminal", "Resume Run");
  await editor.pressOnRow(/was interrupted with/, "Continue Step");
  await scene.stands("From the terminal", "Unverified");
  await editor.expand("implementer");
  await editor.row("cli.txt").waitFor();
  await textOf(editor.page.getByRole("tree", { name: "History" })).toContain("Stop me");
});

test("a hunk and a file are reverted, and steps are dropped and rewound, from the tree", async () => {
  const { editor, box } = scene;
  const edited = LIST.replace("item 2\n", "second\n").replace("item 29\n", "last but one\n");
  scene.script({
    implementer: [
      { tools: [["read", { filePath: "list.txt" }]] },
      write("list.txt", edited),
      { text: "# Edit the list" },
    ],
    tests: [write("t.txt", "t\n"), { text: "# Test" }],
  });
  await scene.run("Rewrite me", "pair");
  await scene.stands("Rewrite me", "Unverified");

  await editor.expand("implementer");
  await editor.row("list.txt").click();
  await editor.page.locator(".editor.modified .view-line", { hasText: "second" }).click();
  await editor.pressInTitle("Revert Hunk at Cursor");
  await expect.poll(() => box.read("list.txt")).toBe(edited.replace("second\n", "item 2\n"));
  box.git("checkout", "-q", "list.txt");
  await editor.expand("list.txt");
  await textOf(editor.row("last but one")).toContain("line 29 · +1 −1");
  await editor.pressOnRow("last but one", "Revert This Hunk");
  await expect.poll(() => box.read("list.txt")).toBe(edited.replace("last but one", "item 29"));
  box.git("checkout", "-q", "list.txt");
  await editor.pressOnRow("list.txt", "Revert This Change");
  await expect.poll(() => box.read("list.txt")).toBe(LIST);
  box.git("checkout", "-q", "list.txt");

  await editor.chooseFromRowMenu("implementer", "Drop This Step…");
  await editor.pressInDialog("Drop");
  await textOf(editor.row("implementer")).toContain("dropped");
  expect([scene.subjects(), box.read("list.txt")]).toEqual([["archer(tests): Test"], LIST]);

  await editor.chooseFromRowMenu("tests", "Rewind to Before This Step…");
  await editor.pressInDialog("Rewind");
  await scene.stands("Rewrite me", "Interrupted");
  expect([scene.subjects(), existsSync(join(box.repo, "t.txt"))]).toEqual([[], false]);
  await editor.pressInNotification("Rewound to before tests", "Resume With…");
  await editor.pick("Amended PRD");
  await editor.type("Describe the feature", "Rewritten");
  await editor.pick("Resume");
  await scene.stands("Rewritten", "Unverified");
  expect(scene.subjects()).toEqual(["archer(tests): Test"]);
});

test("a PRD from the explorer, with Always Allow and the dashboard's mode switch, and a prune that keeps it", async () => {
  const { editor, box } = scene;
  scene.script({
    implementer: [shell("sh a.sh"), shell("sh a.sh"), shell("node -p 5"), write("q.txt", "q\n"), { text: "# Q" }],
  });
  // The PRD's own file does not make the tree dirty.
  box.write("feature.md", "# From the explorer\n");
  await editor.command("View: Show Explorer");
  await editor.chooseFromRowMenu("feature.md", "Run PRD");
  await confirmPipeline(editor, "solo");
  await editor.pressInNotification("sh a.sh", "Always Allow");
  await editor.row("node -p 5").waitFor();
  await editor.webview().getByRole("button", { name: "Permission mode" }).press("Enter");
  await editor.pick("auto-accept");
  await scene.stands("From the explorer", "Unverified");
  await textOf(editor.webview().getByRole("log")).toContain("allowed by auto-accept: node -p 5");

  await editor.command("Archer: Prune Old Runs…");
  await editor.type("Days", "30");
  await editor.notification("Deleted 0 runs");
});
