import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Checkout } from "../../git/index.ts";
import { ArcherError } from "../../protocol/index.ts";
import { ifExists } from "../../system/files.ts";
import type { Env } from "../../system/home.ts";
import { dependencyFolders } from "./provision.ts";

const POINTER = /\.(pth|egg-link)$|^__editable__.*\.py$/;

/** An editable Python install names the checkout by its path, so tests in a worktree would run the checkout's code. */
export async function refuseEditableInstall(checkout: Checkout, env: Env): Promise<void> {
  const local = (await dependencyFolders(checkout))
    .filter((folder) => folder.endsWith("venv"))
    .map((folder) => join(checkout.root, folder));
  for (const environment of [...local, env.VIRTUAL_ENV, env.CONDA_PREFIX]) {
    if (!environment || !(await pointsAt(environment, checkout.root))) continue;
    throw new ArcherError(
      "config",
      `${environment} holds an editable install of this checkout, so tests in a worktree would not run the worktree's code.`,
      {
        cure: "Say how to prepare a worktree in .archer/config.yaml, such as `worktree: { setup: uv sync }`.",
      },
    );
  }
}

async function pointsAt(environment: string, root: string): Promise<boolean> {
  const versions = (await ifExists(readdir(join(environment, "lib")))) ?? [];
  const sites = [join("Lib", "site-packages"), ...versions.map((version) => join("lib", version, "site-packages"))];
  for (const site of sites.map((path) => join(environment, path))) {
    for (const name of ((await ifExists(readdir(site))) ?? []).filter((file) => POINTER.test(file))) {
      if ((await readFile(join(site, name), "utf8")).replaceAll("\\\\", "\\").includes(root)) return true;
    }
  }
  return false;
}
