import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll } from "vitest";
import { decide, loadPolicy } from "../../core/permissions/index.ts";

/** A folder with these files, in a throwaway home. `-> x` makes a link. Nothing is ever run by `shell`. */
export function createProject(files) {
  const base = realpathSync(mkdtempSync(join(tmpdir(), "archer-permissions-")));
  const home = join(base, "home");
  const root = join(home, "repo");
  afterAll(() => rmSync(base, { recursive: true, force: true }));
  for (const [path, content] of Object.entries({ ".git/HEAD": "", ...files })) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    const text = typeof content === "string" ? content : JSON.stringify(content);
    if (text.startsWith("-> ")) symlinkSync(text.slice(3), join(root, path));
    else writeFileSync(join(root, path), text);
  }
  const policy = (settings = {}) => loadPolicy(root, { env: { HOME: home, USERPROFILE: home }, ...settings });
  const shell = (command, settings) => decide({ kind: "shell", command, cwd: root }, policy(settings));
  return { base, home, root, policy, shell };
}
