import { join } from "node:path";
import { execaSync } from "execa";
import type { Locator } from "playwright-core";
import { afterAll, beforeAll, beforeEach, expect } from "vitest";
import type { Script, Turn } from "../../../core/demo/scripted-model.ts";
import { openSandbox, type Sandbox, type SandboxOptions } from "../../support/open-sandbox.ts";
import type { ServerOptions } from "./code-server.ts";
import { openEditor, type Editor, type EditorWindow } from "./editor.ts";

const CONFIG = `
agents:
  tests: { model: scripted/tests }
  security: { model: scripted/security }
pipelines:
  solo: { steps: [implementer] }
  pair: { steps: [implementer, tests] }
  gated: { steps: [implementer, human-review] }
  audited: { steps: [implementer, security] }
  wide: { steps: [{ parallel: [security, tests] }] }
`;

export const write = (filePath: string, content: string): Turn => ({ tools: [["write", { filePath, content }]] });
export const shell = (command: string): Turn => ({ tools: [["bash", { command, description: "Run it" }]] });
export const textOf = (locator: Locator) =>
  expect.poll(async () => (await locator.allInnerTexts()).join("\n").replaceAll("\u00a0", " "));

interface SceneOptions extends SandboxOptions, ServerOptions {
  /** What the editor opens, where that is not the repository. */
  open?: (box: Sandbox) => string;
}

/** One sandbox and one editor for all the tests of a file, since an editor is slow to start. */
export function useScene({ open, settings, untrusted, ...sandbox }: SceneOptions = {}) {
  const scene = {
    box: undefined as unknown as Sandbox,
    editor: undefined as unknown as Editor,
    config: (more = "", defaults = "") =>
      scene.box.write(
        join(scene.box.home, ".archer/config.yaml"),
        `defaults: { model: scripted/implementer, ${defaults} }${CONFIG}${more}`,
      ),
    script: (scripts: Record<string, Script>) => Object.assign(scene.box.model.scripts, scripts),
    subjects: (range = "main..") => scene.box.git("log", "--reverse", "--format=%s", range).split("\n").filter(Boolean),

    /** The command lines of OpenCode among the sandbox's processes, which include the editor's own. */
    openCodes: () => {
      const listed = execaSync("ps", ["-o", "args=", "-p", scene.box.processes().join(",")], { reject: false });
      return listed.stdout.split("\n").filter((line) => line.startsWith(scene.box.env.ARCHER_OPENCODE!));
    },
    servers: () => scene.openCodes().filter((line) => line.includes(" serve ")),

    /** Run PRD with a typed line. */
    async run(line: string, pipeline: string, ...toggled: string[]) {
      await scene.editor.command("Archer: Run PRD");
      await scene.editor.type("Describe the feature", line);
      await confirmPipeline(scene.editor, pipeline, ...toggled);
    },

    /** Waits until the run's row in the sidebar says so. */
    stands: (title: string, words: string | RegExp) => textOf(scene.editor.row(title)).toMatch(words),
  };

  beforeAll(async () => {
    scene.box = await openSandbox({ ...sandbox, scripts: { implementer: [], tests: [], security: [] } });
    scene.config();
    const folder = open?.(scene.box) ?? scene.box.repo;
    scene.editor = await openEditor({ folder, env: scene.box.env, settings, untrusted });
  });

  beforeEach(async ({ onTestFailed, task }) => {
    const { box, editor } = scene;
    onTestFailed(async () => {
      await editor.page.screenshot({ path: `.build/failures/${task.name.slice(0, 40)}.png` });
    });
    if (untrusted) return;
    await editor.command("View: Close All Editors");
    await editor.command("Notifications: Clear All Notifications");
    box.git("reset", "-q", "--hard", "main");
    box.git("clean", "-qfd");
    box.model.requests.length = 0;
    scene.config();
  });

  afterAll(async () => {
    await scene.editor?.close();
    await scene.box?.remove();
  });

  return scene;
}

export async function confirmPipeline(editor: EditorWindow, pipeline: string, ...toggled: string[]) {
  await editor.asked("Select a pipeline");
  await editor.input.fill(pipeline);
  await editor.pick(pipeline);
  await editor.asked("Press Enter to run");
  for (const label of toggled) await editor.pick(label);
  await editor.picker.getByRole("button", { name: "OK" }).click();
}
