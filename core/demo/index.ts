import { mkdir, mkdtemp, realpath, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { stringify } from "yaml";
import { Git } from "../git/index.ts";
import { singleQuoted } from "../protocol/index.ts";
import type { Env } from "../system/home.ts";
import { obtainOpenCode } from "./obtain-opencode.ts";
import { createOfflineHome } from "./offline.ts";
import { SAMPLE_FILES, SAMPLE_PRD } from "./sample.ts";
import { scriptOf } from "./scene.ts";
import { design, patterns, security } from "./scenes/auditors.ts";
import { implementer } from "./scenes/implementer.ts";
import { adversarial, tests } from "./scenes/verifiers.ts";
import { startScriptedModel, type Script } from "./scripted-model.ts";

export interface Demo {
  directory: string;
  prd: string;
  /** A throwaway home, in which the only models are the scripted ones. */
  env: Env;
  /** Stops the model. The repository stays. */
  close(): Promise<void>;
}

/** Sets up a sample repository and a scripted model for the default pipeline to run on. */
export async function createDemo(options: { env: Env; onNotice(text: string): void }): Promise<Demo> {
  const opencode = await obtainOpenCode(options.env, (text) => options.onNotice(text));
  const root = await realpath(await mkdtemp(join(tmpdir(), "archer-demo-")));
  const [home, directory] = [join(root, "home"), join(root, "shelf")];
  const scripts = scriptsFor(directory);
  const model = await startScriptedModel(scripts);
  try {
    const offline = await createOfflineHome(home, model.opencodeConfig, options.env);
    const env = { ...offline, PATH: [join(home, "bin"), offline.PATH].join(delimiter), ARCHER_OPENCODE: opencode };
    await writeFiles(home, homeFiles(Object.keys(scripts)));
    await writeFiles(join(home, "bin"), nodeLaunchers(), 0o755);
    await writeFiles(directory, SAMPLE_FILES);
    await commitSample(new Git(directory, env));
    options.onNotice("The model is scripted: it needs no account, and the costs are make-believe. All else is real.");
    return { directory, prd: SAMPLE_PRD, env, close: async () => model.close() };
  } catch (error) {
    model.close();
    throw error;
  }
}

/** By agent. */
function scriptsFor(directory: string): Record<string, Script> {
  return {
    implementer: scriptOf(directory, implementer),
    "pattern-auditor": scriptOf(directory, () => patterns),
    "security-auditor": scriptOf(directory, () => security),
    "design-polisher": scriptOf(directory, () => design),
    "test-engineer": scriptOf(directory, () => tests),
    "adversarial-reviewer": scriptOf(directory, () => adversarial),
  };
}

function homeFiles(agents: string[]): Record<string, string> {
  const config = {
    defaults: { model: "scripted/implementer", appRunCommand: "node server.js" },
    agents: Object.fromEntries(agents.map((agent) => [agent, { model: `scripted/${agent}` }])),
    // Not `npm test`, which Archer would find by itself: the editor's Node comes without npm.
    checks: ["node --test"],
  };
  return {
    ".archer/config.yaml": stringify(config),
    ".gitconfig": "[user]\nname = Archer Demo\nemail = demo@example.com\n[core]\nautocrlf = false\n",
  };
}

/** The Node that runs Archer, which in an editor may be the only one there is. */
function nodeLaunchers(): Record<string, string> {
  const quoted = singleQuoted(process.execPath);
  return {
    node: `#!/bin/sh\nELECTRON_RUN_AS_NODE=1 exec ${quoted} "$@"\n`,
    "node.cmd": `@set ELECTRON_RUN_AS_NODE=1\r\n@"${process.execPath}" %*\r\n`,
  };
}

async function writeFiles(folder: string, files: Record<string, string>, mode?: number): Promise<void> {
  for (const [path, content] of Object.entries(files)) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), content, { mode });
  }
}

async function commitSample(git: Git): Promise<void> {
  await git.run(["init", "--initial-branch=main"]);
  await git.run(["add", "--all"]);
  await git.run(["commit", "--no-gpg-sign", "--no-verify", "--message=Show the reading list"]);
  await git.run(["switch", "--create", "search"]);
}
