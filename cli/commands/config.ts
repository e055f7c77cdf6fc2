import { resolve } from "node:path";
import { configFiles, readStored, saveStored, starterConfig } from "../../core/config/authoring/index.ts";
import { Archer, repositoryRoot, type Env } from "../../core/index.ts";
import { ArcherError } from "../../core/protocol/index.ts";
import { EXIT } from "../exit-codes.ts";
import { paint, print, wantsScreen } from "../plain/output.ts";

export async function configCommand(directory: string, env: Env): Promise<number> {
  if (!wantsScreen({})) {
    throw new ArcherError("usage", "The config screen needs a terminal.", {
      cure: "`archer config init` writes a starter to edit, and `archer --dry-run` shows the settings.",
    });
  }
  const { editConfig } = await import("../config-screen/index.ts");
  const archer = new Archer({ env });
  try {
    await editConfig(archer, resolve(directory), env);
    return EXIT.done;
  } finally {
    await archer.close();
  }
}

export async function initCommand({ dir, global }: { dir: string; global?: boolean }, env: Env): Promise<number> {
  const root = global ? undefined : await repositoryRoot(resolve(dir), env);
  if (!global && root === undefined) {
    throw new ArcherError("repository", `${resolve(dir)} is not in a git repository.`, {
      cure: "Run this in a repository, or add --global for your own config.",
    });
  }
  const stored = await readStored((await configFiles({ env, root })).at(-1)!);
  if (stored.text !== undefined)
    throw new ArcherError("refused", `${stored.path} exists already.`, { cure: "`archer config` edits it." });
  await saveStored(stored, starterConfig(stored.scope));
  print(paint("plain", `Wrote ${stored.path}`));
  return EXIT.done;
}
