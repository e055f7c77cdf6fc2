import { constants, existsSync } from "node:fs";
import { cp, readFile, stat, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { ignoredFolders, untrackedMatching, type Checkout } from "../../git/index.ts";
import { excerptOf, runCheck } from "../../proof/index.ts";
import { ArcherError } from "../../protocol/index.ts";
import { copyTree, removeTree } from "../../system/file-trees.ts";
import { ifExists } from "../../system/files.ts";
import type { RunContext } from "../context.ts";
import { provisionMarker } from "./worktree-paths.ts";

const DEPENDENCY_FOLDERS = new Set([
  "node_modules",
  "vendor",
  ".venv",
  "venv",
  ".dart_tool",
  "Pods",
  ".bundle",
  ".yarn",
]);
/** Without its untracked settings, OpenCode could lack the user's providers in a worktree. */
const ALWAYS_COPIED = ["opencode.json", "opencode.jsonc"];

/** Comes before OpenCode first looks at the worktree. */
export async function copyUntracked({ recorder }: RunContext, from: Checkout, to: Checkout): Promise<void> {
  const options = { force: false, recursive: true, verbatimSymlinks: true, mode: constants.COPYFILE_FICLONE };
  const files = await untrackedMatching(from.git, [...ALWAYS_COPIED, ...recorder.state.plan.settings.worktree.copy]);
  for (const file of files) await cp(join(from.root, file), join(to.root, file), options);
}

/** Makes a worktree fit for running the project's commands. It is quick where that has been done. */
export async function provision(
  run: RunContext,
  { from, to, signal }: { from: Checkout; to: Checkout; signal: AbortSignal },
): Promise<void> {
  const { settings, fixer } = run.recorder.state.plan;
  const { setup } = settings.worktree;
  if (setup === undefined) return copyDependencies(from, to, signal);
  if (existsSync(provisionMarker(to.root))) return;
  const logFile = run.files.log(`setup-${basename(to.root)}.log`);
  run.recorder.emit({ type: "notice", tone: "muted", text: `Setting up the worktree ${basename(to.root)}: ${setup}` });
  const { passed } = await runCheck({
    command: setup,
    cwd: to.root,
    env: run.env,
    logFile,
    timeoutMs: fixer.timeoutMs,
    signal,
  });
  if (!passed) {
    throw new ArcherError(
      "config",
      `The worktree's set-up \`${setup}\` failed:\n${(await excerptOf(logFile)).slice(-2000)}`,
      {
        cure: `Mend it and resume. Its whole output is in ${logFile}.`,
      },
    );
  }
  await writeFile(provisionMarker(to.root), setup);
}

/** Real copies, never links, so that nothing done in the worktree can damage the checkout's dependencies. */
export async function copyDependencies(from: Checkout, to: Checkout, signal: AbortSignal): Promise<void> {
  const folders = await dependencyFolders(from);
  const versions = JSON.stringify(
    await Promise.all(folders.map(async (folder) => [folder, (await stat(join(from.root, folder))).mtimeMs])),
  );
  const marker = provisionMarker(to.root);
  if ((await ifExists(readFile(marker, "utf8"))) === versions) return;
  for (const folder of folders) {
    const target = join(to.root, folder);
    signal.throwIfAborted();
    await removeTree(target);
    await copyTree(join(from.root, folder), target, { env: to.git.env, signal });
  }
  await writeFile(marker, versions);
}

export async function dependencyFolders({ git }: Checkout): Promise<string[]> {
  return (await ignoredFolders(git)).filter((folder) => DEPENDENCY_FOLDERS.has(basename(folder)));
}
