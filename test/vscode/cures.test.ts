import { join } from "node:path";
import { expect, test } from "vitest";
import { shell, textOf, useScene, write } from "./support/scene.ts";

const scene = useScene();
const { servers } = scene;

test("a bad config, missing models and a dirty tree each come with the button that mends them", async () => {
  const { editor, box } = scene;
  box.write(".archer/config.yaml", "version: 1\npermissions:\n  denny: [x]\n");
  await editor.command("Archer: Run PRD");
  await editor.pressInNotification("denny", "Open Config");
  await textOf(editor.statusBar()).toContain("Ln 3, Col 3");

  box.write(".archer/config.yaml", "defaults: { model: nobody/nothing }\n");
  scene.script({ implementer: [write("a.txt", "a\n"), { text: "# Mended" }] });
  await scene.run("Mend me", "solo");
  await editor.pressInNotification(".archer/", "Include Changes");
  await editor.pressInNotification("nobody/nothing", "Choose a Model");
  await editor.pick("scripted/implementer");
  await scene.stands("Mend me", "Unverified");
  expect(box.git("show", "--name-only", "--format=")).toBe(".archer/config.yaml\na.txt");
});

test("a false secret alarm is accepted from its message, before the run and in it", async () => {
  const { editor, box } = scene;
  box.write("mine.pem", "no key\n");
  scene.script({ implementer: [write("theirs.key", "no key\n"), { text: "# Keys" }] });
  await scene.run("False alarms", "solo");
  await editor.pressInNotification("mine.pem", "Include Changes");
  await editor.pressInNotification(/secret[^]*mine.pem/, "Not a Secret");
  await editor.pressInNotification("theirs.key", "Not a Secret");
  await scene.stands("False alarms", "Unverified");
  expect(box.git("show", "--name-only", "--format=")).toBe("mine.pem\ntheirs.key");
});

test("a budget from the options stops a run, which goes on with a higher one and hears a rejection's note", async () => {
  const { editor, box } = scene;
  const usage = { prompt_tokens: 300_000, completion_tokens: 0 };
  const turns = [{ ...write("a.txt", "a\n"), usage }];
  scene.script({ implementer: () => turns.shift() ?? { hang: true } });
  await scene.run("Costly", "solo", "More options");
  await editor.pick("Budget");
  await editor.type("Dollars", "0.1");
  await editor.pick("Start");
  await scene.stands("Costly", "Failed");
  await textOf(editor.webview().locator(".figures")).toMatch(/\$0\.30\s+of \$0\.10/);

  // Several lines cannot be read in a notification, so it offers no way to allow them.
  turns.push(shell("node -p 1\nnode -p 2"), { text: "# Within budget" });
  await editor.pressInNotification("$0.10", "Raise the Budget");
  await editor.type("Dollars", "5");
  await editor.webview().getByRole("button", { name: "Continue Step" }).click();
  await textOf(await editor.notification("asks for permission")).not.toContain("Allow");
  await editor.hideNotifications();
  await editor.webview().getByRole("textbox").fill("Not today");
  await editor.webview().getByRole("button", { name: "Reject" }).press("Enter");
  await scene.stands("Costly", "Unverified");
  expect(box.model.requests.at(-1)!.last).toContain("Not today");
});

test("the server ends when it has been idle, and a missing OpenCode leads to its install, its path and its login", async () => {
  const { editor } = scene;
  editor.server.writeSettings({ "archer.serverIdleMinutes": 0.1 });
  await editor.reload();
  await expect.poll(servers).toEqual([]);
  await editor.command("Archer: Run PRD");
  await expect.poll(servers).toHaveLength(1);
  await editor.asked("Describe the feature");
  await editor.page.keyboard.press("Escape");
  await expect.poll(servers).toEqual([]);

  editor.server.writeSettings({ "archer.openCodePath": join(scene.box.root, "no-such-opencode") });
  await editor.reload();
  await scene.run("No OpenCode", "solo");
  await editor.pressInNotification("no-such-opencode", "Install OpenCode");
  await textOf(editor.terminal()).toContain("https://opencode.ai/v2/install");
  await editor.command("Terminal: Kill All Terminals");

  // A newcomer may have no folder open yet.
  await editor.closeFolder();
  await editor.command("Archer: Log In to a Model Provider");
  await editor.pressInNotification("no-such-opencode", "Set Path");
  await editor.type("The OpenCode program", scene.box.env.ARCHER_OPENCODE!);
  await editor.pressInNotification("Found OpenCode", "Log In");
  await textOf(editor.terminal()).toMatch(/integration|provider/i);
  await editor.command("Terminal: Kill All Terminals");
  // It has left no background service.
  await expect.poll(scene.openCodes).toEqual([]);
});
