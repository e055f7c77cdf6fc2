import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { retried } from "./support/editor.ts";
import { shell, textOf, useScene, write } from "./support/scene.ts";

const scene = useScene({ files: { "notes.txt": "notes\n" } });
const SUM = "export function sum(a, b) {\n  return a - b;\n}\n";

test("a line comment outlasts a reload at the gate, reaches the model, and comes back as a commit", async () => {
  const { editor, box } = scene;
  scene.script({
    implementer: [
      write("sum.js", SUM),
      { text: "# Add sum" },
      write("sum.js", SUM.replace("-", "+")),
      { text: "# Add, not subtract" },
    ],
  });
  await scene.run("Sum two numbers", "gated");
  await textOf(editor.activeTab()).toContain("Changes: Sum two numbers");
  await editor.commentOn("return a - b", "This subtracts.");

  await editor.reload();
  // The diff covered the dashboard as soon as it opened.
  const dashboard = editor.page.getByRole("tab", { name: /^Sum two numbers/ });
  await dashboard.click();
  await textOf(editor.webview().locator("h1")).toBe("Sum two numbers");
  await editor.pressInNotification("1 unsent comment", "Resume");
  await textOf(editor.page.locator(".review-widget .comment-body")).toContain("This subtracts.");
  await editor.command("Comments: Focus on Comments View");
  await textOf(editor.page.locator(".comments-panel")).toContain("This subtracts.");
  await editor.pressInTitle("Request Changes…");
  await editor.type("Anything to add?", "Keep the name.");

  await textOf(editor.page.locator(".multiDiffEditor")).toContain("return a + b");
  const { last } = box.model.requests[2]!;
  for (const part of ["sum.js:2", "return a - b;", "This subtracts.", "Keep the name."]) expect(last).toContain(part);
  expect(await editor.page.locator(".review-widget").count()).toBe(0);

  // An edit by hand that is not saved yet.
  await editor.edit("notes.txt", "by hand");
  await editor.pressOnRow("Ready for your review", "Approve");
  await textOf(editor.dialog()).toContain("Save notes.txt first?");
  await editor.pressInDialog("Save");
  await scene.stands("Sum two numbers", "Unverified");
  expect(scene.subjects()).toEqual([
    "archer(implementer): Add sum",
    "archer(implementer): Add, not subtract",
    expect.stringMatching(/^archer\(human-review\)/),
  ]);
  expect(box.git("show", "HEAD:notes.txt")).toContain("by hand");
});

test("a reload in mid-step, with a question open, goes on once with one click", async () => {
  const { editor, box } = scene;
  scene.script({ implementer: [write("first.txt", "1\n"), shell("node -p 1")] });
  await scene.run("Reload me", "solo");
  await editor.row("node -p 1").waitFor();
  await editor.openFile("notes.txt");

  await editor.reload();
  await scene.stands("Reload me", "Interrupted");
  const turns = [write("second.txt", "2\n"), { text: "# Both files" }];
  scene.script({ implementer: () => turns.shift() });
  await editor.pressInNotification("“Reload me” was interrupted", "Resume");
  await scene.stands("Reload me", "Unverified");
  expect(scene.subjects()).toEqual(["archer(implementer): Both files"]);
  expect(box.git("show", "--name-only", "--format=")).toBe("first.txt\nsecond.txt");
  await expect.poll(scene.servers).toHaveLength(1);
  expect(await editor.page.getByRole("tab", { name: /^Reload me/ }).count()).toBe(1);
});

test("the app and OpenCode's interface open in terminals, which end with the gate", async () => {
  const { editor, box } = scene;
  box.write(
    "../app.js",
    "console.log('app is up'); require('fs').writeFileSync('../app.pid', `${process.pid}`); setInterval(() => {}, 1000)",
  );
  scene.config("", "appRunCommand: node ../app.js");
  scene.script({ implementer: [write("a.txt", "a\n"), { text: "# A marker for the terminal" }] });
  await scene.run("Show the app", "gated");
  // On a slow machine it has started by itself.
  await editor.chooseFromRowMenu("Ready for your review", /^(Start|Restart) App$/);
  const terminal = editor.terminal();
  await textOf(terminal).toContain("app is up");
  await editor.chooseFromRowMenu("Ready for your review", "Take Over in OpenCode");
  await textOf(terminal).toContain("A marker for the terminal");

  await editor.pressOnRow("Ready for your review", "Approve");
  await scene.stands("Show the app", "Unverified");
  await expect.poll(box.processes).not.toContain(Number(box.read("../app.pid")));
  await expect.poll(scene.openCodes).toEqual([expect.stringContaining(" serve ")]);

  await editor.pressOnRow("implementer", "Open Session");
  await textOf(terminal).toContain("A marker for the terminal");
  await editor.command("Terminal: Kill All Terminals");
});

test("an app that fails leaves its output, an aborted gate asks again, and a hook that objects can be left out", async () => {
  const { editor, box } = scene;
  // The editor knows a variable of this name too.
  scene.config("", `appRunCommand: 'pathSeparator=80; echo "port \${pathSeparator} is taken"; exit 3'`);
  scene.script({ implementer: [write("a.txt", "a\n"), { text: "# A" }] });
  await scene.run("Abort me", "gated");
  await editor.chooseFromRowMenu("Ready for your review", "Start App");
  await textOf(editor.terminal()).toMatch(/port 80 is taken[^]*exit code 3/);
  await editor.command("Archer: Show Dashboard");
  await editor.webview().getByRole("button", { name: "Start App", exact: true }).waitFor();
  await editor.webview().getByRole("button", { name: "Abort" }).click();
  await scene.stands("Abort me", "Interrupted");
  await editor.terminal().waitFor({ state: "hidden" });

  box.write(".git/hooks/pre-commit", "#!/bin/sh\necho 'no edits by hand'; exit 1\n", 0o755);
  onTestFinished(() => rmSync(join(box.repo, ".git/hooks/pre-commit")));
  await editor.pressOnRow("Abort me", "Resume Run");
  await editor.row("Ready for your review").waitFor();
  box.write("a.txt", "by hand\n");
  await editor.pressOnRow("Ready for your review", "Approve");
  await textOf(await editor.notification("no edits by hand")).not.toContain("--no-verify");
  await editor.pressInNotification("no edits by hand", "Resume Without the Hook");
  await editor.pressOnRow("Ready for your review", "Approve");
  await scene.stands("Abort me", "Unverified");
  expect(box.git("show", "HEAD:a.txt")).toBe("by hand");
});

test("unsaved edits in a file that the agent changes are kept, and the user is told", async () => {
  const { editor, box } = scene;
  scene.script({
    implementer: [
      { tools: [["read", { filePath: "notes.txt" }]] },
      write("notes.txt", "the agent's\n"),
      { text: "# Notes" },
    ],
  });
  await editor.edit("notes.txt", "mine");
  await scene.run("Clash", "solo");
  await editor.pressInDialog("Keep Unsaved");
  await scene.stands("Clash", "Unverified");
  await editor.pressInNotification("implementer is changing notes.txt", "Compare");
  await textOf(editor.page.locator(".editor.modified .view-lines")).toContain("mine");
  expect(box.read("notes.txt")).toBe("the agent's\n");
  await editor.discardEdits();
});

test("findings open at their line from the Problems panel, are fixed or dismissed, and the run is finished", async () => {
  const {
    editor,
    box,
    editor: { page },
  } = scene;
  const block = (content: object) => `\n\n\`\`\`archer\n${JSON.stringify(content)}\n\`\`\``;
  const wrong = {
    id: "F1",
    severity: "critical",
    title: "Subtracts where it should add",
    file: "sum.js",
    line: 2,
    status: "open",
  };
  const vague = { id: "F2", severity: "high", title: "Takes any type", file: "sum.js", line: 1, status: "open" };
  const criteria = [{ id: "AC1", met: true, evidence: ["sum.js:1"] }];
  scene.config("checks: [node --check sum.js || test ! -e sum.js]\n");
  scene.script({
    implementer: [write("sum.js", SUM.replace("export ", "")), { text: "# Add sum" }],
    security: [{ text: `# Two faults${block({ findings: [wrong, vague], criteria })}` }],
  });
  await scene.run("- [ ] It sums", "audited");
  await editor.row("Verdict: Needs attention").waitFor();
  await textOf(editor.row("Checks")).toContain("1 of 1 pass");
  await textOf(editor.row("Criteria")).toContain("1 of 1 met");
  await textOf(editor.webview().getByRole("region", { name: "Findings" })).toMatch(/2 of 2 open[^]*F1 Subtracts/i);
  await editor.command("Notifications: Clear All Notifications");

  await editor.command("Problems: Focus on Problems View");
  await page.locator(".markers-panel").getByText(wrong.title).click();
  await textOf(editor.activeTab()).toContain("sum.js");
  await textOf(editor.statusBar()).toContain("Ln 2,");

  await retried(async () => {
    await page.locator(".editor-instance .view-line", { hasText: "return a - b" }).click();
    await page.keyboard.press("ControlOrMeta+.");
    await page.locator(".action-widget").getByText("F1: Fix with Archer").waitFor({ timeout: 3000 });
  });
  await page.keyboard.press("Escape");

  await editor.command("Archer: Open Changes");
  const thread = (title: string) => page.locator(".review-widget", { hasText: title });
  await thread(vague.title).getByRole("button", { name: "Dismiss…" }).click();
  await editor.type("Why is it not a problem?", "The callers are typed");
  await textOf(editor.row("Findings")).toContain("1 of 2 open");

  const fixed = block({ findings: [{ ...wrong, status: "fixed" }] });
  scene.script({
    implementer: [write("sum.js", "function sum(a, b) {\n  return a + b;\n}\n"), { text: `# Add${fixed}` }],
  });
  await thread(wrong.title).getByRole("button", { name: "Fix", exact: true }).click();
  await editor.row("Verdict: Done").waitFor();
  expect(box.model.requests.at(-1)!.text).toContain("F1 (critical) Subtracts where it should add at sum.js:2");
  await textOf(page.locator(".markers-panel")).not.toContain(wrong.title);

  await editor.webview().getByRole("button", { name: "Finish…" }).click();
  await editor.type("Commit message", "Sum two numbers");
  await editor.pressInNotification("Finished as", "Open PR.md");
  await textOf(editor.activeTab()).toContain("PR.md");
  expect(scene.subjects()).toEqual(["Sum two numbers"]);
});
