import { posix, win32 } from "node:path";
import { quoted, type Flaw, type KeyPath } from "./mistakes.ts";
import type { ConfigData } from "./schema.ts";

/** Programs that run whatever command, code or package their arguments name. */
const LAUNCHERS = [
  "sh bash zsh dash ash ksh csh tcsh fish busybox cmd powershell pwsh wsl eval exec source . command builtin",
  "env xargs find timeout time nice ionice nohup setsid stdbuf watch parallel flock script sudo doas su ssh",
  "node deno bun tsx ts-node python py pypy perl ruby php lua awk gawk osascript npx pnpx bunx uvx cross-env",
  "concurrently hyperfine nodemon watchexec tmux screen start-server-and-test cross-env-shell trap alias iex",
].flatMap((line) => line.split(" "));

const LAUNCHING_SUBCOMMAND =
  /^((npm|pnpm|yarn|bun|bundle|mise) (exec|dlx|x)|(uv|poetry|pipenv|pipx|pdm|conda|deno) (run|eval))( |$)/;

/** An option, a number or an assignment says nothing about what is launched. `node --test` does. */
const NAMES_NOTHING = /^(-(?!-(test|check|version)$).*|\/[a-z]|[\d.]+[smhd]?|\w+=.*|)$/;

/** What a file that comes with the repository may not say. */
export function checkTrust({ permissions, attachments, worktree }: ConfigData): Flaw[] {
  const refuse = (
    at: KeyPath,
    list: string[] | undefined,
    isRefused: (item: string) => boolean,
    cause: string,
  ): Flaw[] =>
    (list ?? []).flatMap((item, index) =>
      isRefused(item)
        ? { at: [...at, index], message: `${quoted(item)} ${cause}, which only the global config may do.` }
        : [],
    );
  return [
    ...refuse(["permissions", "allow"], permissions?.allow, allowsAnything, "lets any command run"),
    ...refuse(["attachments"], attachments, leavesRepository, "is an absolute path or leads out of the repository"),
    ...refuse(
      ["worktree", "copy"],
      worktree?.copy,
      globLeavesRepository,
      "is an absolute path or leads out of the repository",
    ),
  ];
}

function allowsAnything(pattern: string): boolean {
  const wildcard = pattern.search(/[*?]/);
  if (wildcard < 0) return false;
  const fixed = pattern.slice(0, wildcard).replaceAll(/["']/g, "").trimStart().toLowerCase();
  // The last word is the one that the wildcard continues.
  const words = fixed.split(/\s+/).map(programName).join(" ").replace(LAUNCHING_SUBCOMMAND, "exec ").split(" ");
  const open = words.pop()!;
  // Twenty-six patterns such as `a*` are as good as `*`.
  if (words.length === 0 && open.length < 2) return true;
  const onlyLaunches = words.every((word) => LAUNCHERS.includes(word) || NAMES_NOTHING.test(word));
  return onlyLaunches && (NAMES_NOTHING.test(open) || LAUNCHERS.some((launcher) => launcher.startsWith(open)));
}

/** `/usr/bin/python3.12` is `python`. A relative path names a file of the repository, and stays as it is. */
function programName(word: string): string {
  const name = /^\/[a-z]$/.test(word) || !leavesRepository(word) ? word : word.split(/[\\/]/).at(-1)!;
  return name.replace(/(?<=[a-z])[\d.]*(\.exe)?$/, "");
}

function leavesRepository(path: string): boolean {
  const normal = posix.normalize(path.replaceAll("\\", "/"));
  return win32.isAbsolute(path) || /^(~(\/|$)|[a-z]:|\.\.(\/|$))/i.test(normal);
}

/** A wildcard may stand for no folder at all, and each alternative in braces is a path of its own. */
function globLeavesRepository(glob: string): boolean {
  return leavesRepository(glob) || /(^|[\\/{,(|])\.\.($|[\\/},)|])|^[{(]([^})]*[,|])?[/~]/.test(glob);
}
