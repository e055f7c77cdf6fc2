import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Env } from "../system/home.ts";

/** What programs need in order to start at all. Keys, and settings that point to the user's own data, stay out. */
const INHERITED =
  /^(PATH|PATHEXT|LANG|LC_\w+|TERM|SHELL|TMPDIR|TEMP|TMP|SYSTEMROOT|SYSTEMDRIVE|WINDIR|COMSPEC|ARCHER_TREE_\w+)$/i;

/** Sets up a throwaway home in which OpenCode knows only `opencodeConfig` and fetches nothing. Gives its environment. */
export async function createOfflineHome(
  home: string,
  opencodeConfig: Record<string, unknown>,
  env: Env,
): Promise<Record<string, string>> {
  const configFolder = join(home, ".config", "opencode");
  await mkdir(configFolder, { recursive: true });
  await writeFile(join(configFolder, "opencode.json"), JSON.stringify(opencodeConfig));
  const inherited = Object.entries(env).flatMap(([name, value]) =>
    value !== undefined && INHERITED.test(name) ? [[name.toUpperCase(), value] as const] : [],
  );
  return {
    ...Object.fromEntries(inherited),
    HOME: home,
    USERPROFILE: home,
    OPENCODE_DISABLE_MODELS_FETCH: "1",
    OPENCODE_DISABLE_AUTOUPDATE: "1",
    OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
    OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
    // OpenCode would fetch its plugin package into the new config folder.
    npm_config_offline: "true",
    npm_config_update_notifier: "false",
  };
}
