import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { loadConfig } from "../../core/config/index.ts";

export const GLOBAL = "home/.archer/config.yaml";
export const PROJECT = "repo/.archer/config.yaml";

/** A home folder and a repository's folder, for tests that need neither git nor OpenCode. */
export function configFolders(files = {}) {
  const base = realpathSync(mkdtempSync(join(tmpdir(), "archer-config-")));
  onTestFinished(() => rmSync(base, { recursive: true, force: true }));
  const path = (name) => join(base, name);
  const write = (name, content) => {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), content);
  };
  for (const folder of ["home", "repo"]) mkdirSync(path(folder));
  for (const [name, content] of Object.entries(files)) write(name, content);
  const where = { env: { HOME: path("home"), USERPROFILE: path("home") }, root: path("repo") };
  const load = () => loadConfig(where);
  /** The lines of the loader's refusal, with paths from the base. */
  const mistakes = () =>
    load().then(
      () => [],
      (error) => {
        if (error.problem?.code !== "config") throw error;
        return error.message.replaceAll(`${base}/`, "").split("\n");
      },
    );
  return { base, path, write, where, load, mistakes };
}
