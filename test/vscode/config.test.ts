import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import type { Locator } from "playwright-core";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { textOf, useScene } from "./support/scene.ts";

const PROJECT = ".archer/config.yaml";

// Through a link, as every temporary folder on macOS is. Git reports the real path.
const scene = useScene({
  open({ root, repo }) {
    symlinkSync(repo, join(root, "link"));
    return join(root, "link");
  },
});
const inEditor = (selector: string) => scene.editor.page.locator(`.editor-group-container.active ${selector}`);

async function goTo(line: number, column: number) {
  await scene.editor.command("Go to Line/Column...");
  await scene.editor.input.fill(`:${line}:${column}`);
  await scene.editor.input.press("Enter");
  await textOf(scene.editor.statusBar()).toContain(`Ln ${line}, Col ${column}`);
}

/** A key may come before the server's answer, and a click on a lens that the editor has only drawn from its cache. */
async function repeatUntil(wanted: Locator, action: () => Promise<void>) {
  const hasAppeared = async () => {
    await scene.editor.page.keyboard.press("Escape");
    await action();
    await wanted.waitFor({ timeout: 3000 }).catch(() => {});
    return wanted.isVisible();
  };
  await expect.poll(hasAppeared).toBe(true);
  return wanted;
}

function pressUntil(key: string, selector: string, text: string) {
  const { page } = scene.editor;
  return repeatUntil(page.locator(selector).filter({ hasText: text }).first(), () => page.keyboard.press(key));
}

test("a misspelt key is marked and mended, a real model completed, prompts reached and a pipeline offered", async () => {
  const { editor, box } = scene;
  const { keyboard } = editor.page;
  box.write(
    PROJECT,
    "permissions:\n  denny: [x]\nagents:\n  docs: {}\npipelines:\n  mine:\n    steps:\n      - docs\n      - security\ndefaults:\n  model: ",
  );
  await editor.command("Archer: Open Project Config");
  await expect.poll(() => inEditor(".squiggly-error").count()).toBe(2);
  expect(await inEditor(".monaco-editor[data-uri]").getAttribute("data-uri")).toContain("/link/.archer/");

  await goTo(2, 4);
  await pressUntil("Control+Period", ".action-widget .monaco-list-row", "Change to deny");
  await keyboard.press("Enter");
  await expect.poll(() => inEditor(".squiggly-error").count()).toBe(1);

  await keyboard.press("Control+End");
  const model = await pressUntil("Control+Space", ".suggest-widget .monaco-list-row", "scripted/implementer");
  await model.click();
  await keyboard.press("Control+s");
  await expect
    .poll(() => parse(box.read(PROJECT)))
    .toMatchObject({ permissions: { deny: ["x"] }, defaults: { model: "scripted/implementer" } });

  await goTo(4, 4);
  await pressUntil("Control+Period", ".action-widget .monaco-list-row", "Create the prompt file");
  await keyboard.press("Enter");
  await textOf(editor.activeTab()).toContain("docs.md");
  expect(box.read(".archer/agents/docs.md")).toContain("# docs");
  await editor.command("View: Close Editor");
  await textOf(inEditor(".view-lines")).toContain("pipelines");
  await expect.poll(() => inEditor(".squiggly-error").count()).toBe(0);

  for (const [line, agent, prompt] of [
    [8, "docs", "docs.md"],
    [9, "security", "security-auditor.md"],
  ]) {
    await goTo(line, 10);
    await keyboard.press("F12");
    await textOf(editor.activeTab()).toContain(prompt);
    await textOf(inEditor(".view-lines")).toMatch(new RegExp(`^(# |You are the )${agent}`, "m"));
    await editor.command("View: Close Editor");
  }

  await goTo(9, 10);
  await editor.command("Show or Focus Hover");
  await textOf(editor.page.locator(".monaco-hover")).toContain("runs on scripted/security (the agent, global config)");
  await keyboard.press("Escape");

  // The lens runs what the editor shows.
  await goTo(9, 17);
  await keyboard.press("Enter");
  await keyboard.insertText("- tests");
  const lens = inEditor(".codelens-decoration").getByText("Run this pipeline");
  await repeatUntil(editor.dialog(), () => lens.click());
  await editor.pressInDialog("Save");
  await editor.type("Describe the feature", "- [ ] Anything");
  await editor.asked("Press Enter to run");
  await editor.pick("Dry run first");
  await editor.picker.getByRole("button", { name: "OK" }).click();
  await editor.asked("Nothing has been run");
  await textOf(editor.pickerRow("docs")).toMatch(/scripted\/implementer[^]*defaults.model, project config/);
  await textOf(editor.pickerRow("tests")).toMatch(/scripted\/tests[^]*the agent, global config/);
  await textOf(editor.pickerRow("AC1")).toContain("Anything");
  expect(box.model.requests).toEqual([]);
  await editor.pick("Start");
  await editor.notification("The working tree has 2 uncommitted files");
});

test("the commands start a config, add an agent with its prompt and pick a model", async () => {
  const { editor, box } = scene;
  await editor.command("Archer: Add Agent…");
  await editor.pick("Project");
  await editor.type("The agent's name", "api-reviewer");
  await editor.type("What the agent is for", "Guards the API");
  await textOf(editor.activeTab()).toContain("api-reviewer.md");
  expect(box.read(".archer/agents/api-reviewer.md")).toContain("# api-reviewer");
  expect(box.read(PROJECT)).toBe("agents:\n  api-reviewer:\n    description: Guards the API\n");

  await editor.command("Archer: Open Project Config");
  await textOf(inEditor(".view-lines")).toContain("Guards the API");

  const global = join(box.home, PROJECT);
  const before = box.read(global);
  await editor.command("Archer: Open Global Config");
  await textOf(inEditor(".view-lines")).toContain("solo");
  await editor.command("Archer: Pick Model…");
  await editor.pick("security");
  await editor.asked("Select a model");
  await editor.pick("scripted/tests");
  await expect.poll(() => box.read(global)).toBe(before.replace("scripted/security", "scripted/tests"));

  await textOf(inEditor(".view-lines")).toContain("security: { model: scripted/tests }");
  await editor.page.keyboard.type("# unsaved\n");
  await editor.command("Archer: Pick Model…");
  await editor.pick("defaults.model");
  await editor.asked("Select a model");
  await editor.pick("scripted/security");
  await textOf(inEditor(".view-lines")).toMatch(/^(?=[^]*# unsaved)(?=[^]*defaults: \{ model: scripted\/security)/);
  expect(box.read(global)).not.toContain("scripted/security");

  rmSync(join(box.repo, PROJECT));
  await editor.command("Archer: Open Project Config");
  await expect.poll(() => parse(box.read(PROJECT)).pipelines.default.steps).toContain("human-review");
});
