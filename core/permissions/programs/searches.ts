import { basename } from "node:path";
import { secretDoubt } from "../concerns.ts";
import { realRoot, shownPath } from "../places.ts";
import { nameMatcher } from "../shell/globs.ts";
import { type Arg, type Call, literal } from "../shell/model.ts";
import { type Options, textsOf } from "../shell/options.ts";
import { placeOf, secretsUnder } from "../shell/paths.ts";

/** Asks about a recursive search that would print lines of a file with a secret's name. */
export function checkSearch(call: Call, options: Options, folders: Arg[]): void {
  if (call.program !== "diff" && options.has("-q -c --quiet --count")) return;
  for (const file of searchedSecrets(call, options, folders)) {
    const shown = shownPath(placeOf(file, call) ?? file.text, realRoot(call.shell.policy));
    call.shell.report(
      secretDoubt(`it also searches ${shown}, which may hold a secret (plain rg skips it)`, `search: ${shown}`),
    );
  }
}

export function searchedSecrets(call: Call, options: Options, folders: Arg[]): Arg[] {
  const globs = textsOf(options.valuesOf("-g --glob --iglob"));
  const wanted = [...textsOf(options.valuesOf("--include")), ...globs.filter((glob) => !glob.startsWith("!"))];
  const unwanted = [
    ...textsOf(options.valuesOf("-x --exclude --exclude-dir")),
    ...globs.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1)),
  ];
  // By itself rg leaves out hidden and ignored files, and what git tracks has passed the scan or is the user's choice.
  const goesDeep =
    call.program === "rg"
      ? wanted.length > 0 || (options.has("-u -. --hidden --unrestricted --no-ignore-vcs") && !options.has("-t --type"))
      : call.program === "diff" || options.has("-r -R -d --recursive --dereference-recursive --directories");
  if (!goesDeep) return [];
  const isWanted = anyOf(wanted.map((glob) => basename(glob)));
  const isUnwanted = anyOf(unwanted.filter((glob) => glob.split(/\*+/).length < 5));
  return (folders.length > 0 ? folders : [literal(".")])
    .flatMap((folder) => secretsUnder(folder, call))
    .filter(({ text }) => (wanted.length === 0 || isWanted(basename(text))) && !text.split(/[\\/]/).some(isUnwanted));
}

function anyOf(globs: string[]): (name: string) => boolean {
  const spellings = globs.flatMap((glob) => {
    const [, before, choices, after] = /^([^{]*)\{([^}]*)\}(.*)$/.exec(glob) ?? [];
    return choices?.split(",").map((choice) => `${before}${choice}${after}`) ?? glob;
  });
  const matchers = spellings.filter(Boolean).map((glob) => nameMatcher(glob, { dot: true }));
  return (name) => matchers.some((matches) => matches(name));
}
