import { readFileSync, realpathSync, statSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import type { Env } from "../system/home.ts";
import { writeCacheFile } from "./cache.ts";

const NO_PUSH = '[url "archer-denies-push://"]\n\tpushInsteadOf =\n';

/**
 * Variables under which git cannot push from this repository, whichever script calls it. Other repositories, such as
 * those that a test suite makes, are left alone.
 */
export function pushGuard(directory: string, env: Env): Record<string, string> {
  const folder = gitFolderOf(directory);
  const file = folder && writeCacheFile("no-push.gitconfig", NO_PUSH, env);
  if (!file) return {};
  const pattern = folder.replaceAll(sep, "/").replaceAll(/[\\*?[]/g, "\\$&");
  const first = Number(env.GIT_CONFIG_COUNT) || 0;
  // The second stands for its worktrees and submodules.
  const entries = [pattern, `${pattern}/`].flatMap((gitdir, index) => [
    [`GIT_CONFIG_KEY_${first + index}`, `includeIf.gitdir/i:${gitdir}.path`],
    [`GIT_CONFIG_VALUE_${first + index}`, file],
  ]);
  return { ...Object.fromEntries(entries), GIT_CONFIG_COUNT: String(first + 2) };
}

/** The one that all worktrees share. It is read without git, which would hold up the server's start. */
function gitFolderOf(directory: string): string | undefined {
  const entry = join(directory, ".git");
  const stat = statSync(entry, { throwIfNoEntry: false });
  if (!stat) return undefined;
  const own = stat.isFile()
    ? resolve(
        directory,
        readFileSync(entry, "utf8")
          .replace(/^gitdir:/, "")
          .trim(),
      )
    : entry;
  return realpathSync.native(own).replace(/[/\\]worktrees[/\\][^/\\]+$/, "");
}
