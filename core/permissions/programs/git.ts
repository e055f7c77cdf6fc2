import { singleQuoted } from "../../protocol/index.ts";
import { listingDoubts, readingDoubts, realRoot } from "../places.ts";
import {
  GIT_LAUNCHERS,
  GIT_PATCH_OPTIONS,
  GIT_READS,
  GIT_TEXT_OPTIONS,
  GIT_VALUED,
  type GitRead,
  HARMLESS_GIT_OPTIONS,
  HARMLESS_GIT_SETTING,
  REMOTE,
} from "../rules/git.ts";
import { type Arg, type Call, literal, type Outcome, type Stream, tame } from "../shell/model.ts";
import { type Options, readOptions, textsOf } from "../shell/options.ts";
import { checkPaths, secretsUnder } from "../shell/paths.ts";
import { ask, askAboutLaunch, deny, findDenials, once, requireKnown } from "../shell/verdicts.ts";
import { enter } from "./builtins.ts";
import { gitBanOf, uses } from "./git-bans.ts";
import { childWorld } from "./shells.ts";

export function runGit(outer: Call): Partial<Outcome> | void {
  const globals = readOptions(outer.args, GIT_VALUED, { inOrder: true });
  const call = globals.valuesOf("-C").reduce((inner, folder) => ({ ...inner, world: enter(inner, folder) }), outer);
  const settings = globals.valuesOf("-c");
  const unusual =
    globals.given.find(({ name }) => !HARMLESS_GIT_OPTIONS.split(" ").includes(name))?.name ??
    settings.find(({ text, known }) => !known || !HARMLESS_GIT_SETTING.test(text))?.text.split("=", 1)[0];
  if (unusual) askAboutLaunch(call, `${unusual} changes what git does`);
  for (const { text } of settings) checkSetting(call, text.slice(text.indexOf("=") + 1));

  const [verb, ...args] = globals.operands;
  if (!verb) return globals.has("-v --version") ? undefined : ask(call, "git has no subcommand");
  const options = readOptions(args, verb.text === "clean" ? "-e --exclude" : GIT_TEXT_OPTIONS);
  const ban = gitBanOf(call, verb.text, args);
  if (verb.text === "init" && call.shell.isSkimming)
    call.shell.initialized.add(options.operands.length === 0 ? call.world.cwd : undefined);
  if (ban && (ban === REMOTE || !isInFixture(call))) return deny(call, ban);
  findRunCommands(call, verb.text, args, options);

  const read = verb.known ? GIT_READS.get(verb.text) : undefined;
  if (read && onlyReads(read, options)) return { output: runRead(call, verb.text, read, options) };
  const alias = read ? undefined : aliasOf(call, verb.text, textsOf(settings));
  if (alias !== undefined) findAliased(call, verb, alias, args);
  const reason = `git ${verb.source ?? verb.text} is not read-only`;
  const launches = GIT_LAUNCHERS.test(verb.text) && (verb.text !== "grep" || options.has("-O --open-files-in-pager"));
  if (launches || !verb.known) askAboutLaunch(call, reason);
  else ask(call, reason, verb === call.args[0] && verb.text === "add" ? 1 : undefined);
}

/** A test script may do as it likes in a repository that it has made. Only the project's own checks get this trust. */
function isInFixture({ shell, world: { cwd } }: Call): boolean {
  if (!shell.filesMayInstall || !shell.isSkimming || shell.initialized.size === 0) return false;
  // A `cd` may fail, so the root is among the places of any `git init` that follows one.
  return cwd !== realRoot(shell.policy) || shell.initialized.has(cwd);
}

function onlyReads(read: GitRead, options: Options): boolean {
  if (options.has(read.never ?? "")) return false;
  if (read.operands === undefined && read.with === undefined) return true;
  return (
    uses(options, read.with) ||
    (options.operands.length <= (read.operands ?? -1) && options.operands[0]?.text !== "edit")
  );
}

function runRead(call: Call, verb: string, read: GitRead, options: Options): Stream {
  requireKnown(call);
  const operands = options.operands.slice(verb === "grep" && !options.has("-e") ? 1 : 0);
  const traced = options.valuesOf("-L").map((range) => ({ ...range, text: /:([^:]+)$/.exec(range.text)?.[1] ?? "." }));
  const compared = options.has("--no-index") ? operands.flatMap((folder) => secretsUnder(folder, call)) : [];
  // `HEAD:.env` names a file too.
  const paths = [...operands, ...options.valuesOf("--contents"), ...traced, ...compared].map((arg) => ({
    ...arg,
    text: arg.text.replace(/^[^:]{2,}:|^:/, ""),
  }));
  const hidesContent = read.namesOnly || (verb === "log" && !options.has(GIT_PATCH_OPTIONS));
  if (verb !== "config") checkPaths(call, paths, hidesContent ? listingDoubts : readingDoubts);
  else if (
    options.given.some(({ name }) => /^(-l|--list|--get-regexp)$/.test(name)) ||
    /^list$|credential|http|token|passw/i.test(textsOf(operands).join(" "))
  ) {
    ask(call, "git's settings may hold a token");
  }

  const words = textsOf(call.args).join(" ");
  if (words === "rev-parse --show-toplevel") return { text: `${realRoot(call.shell.policy)}\n` };
  const listsNames =
    verb === "merge-base" ||
    (verb === "rev-parse" && /^rev-parse( --short| --abbrev-ref| --verify)* \w[\w/~^-]*$/.test(words)) ||
    words === "branch --show-current" ||
    (verb === "ls-files" &&
      !options.has("-i --ignored") &&
      (!options.has("-o --others") || options.has("--exclude-standard"))) ||
    (verb === "diff" && options.has("--name-only")) ||
    (verb === "grep" && options.has("-l"));
  return listsNames ? { names: () => [tame("{}")] } : {};
}

function aliasOf({ world, shell }: Call, verb: string, settings: string[]): string | undefined {
  const fromEnvironment = [...world.variables]
    .filter(([name]) => name.startsWith("GIT_CONFIG_KEY_"))
    .map(([name, key]) => `${key.text}=${world.variables.get(name.replace("KEY", "VALUE"))?.text}`);
  const configured = Object.entries(shell.policy.gitAliases).map(([name, value]) => `alias.${name}=${value}`);
  const prefix = `alias.${verb}=`.toLowerCase();
  return [...configured, ...fromEnvironment, ...settings]
    .findLast((setting) => setting.toLowerCase().startsWith(prefix))
    ?.slice(prefix.length);
}

function findAliased(call: Call, verb: Arg, alias: string, args: Arg[]): void {
  const { shell } = call;
  const front = call.args.slice(0, Math.max(0, call.args.indexOf(verb)));
  // The global options go along, since they may define the next alias.
  const quoted = front.map(({ text }) => singleQuoted(text)).join(" ");
  const line = alias.startsWith("!") ? alias.slice(1) : `git ${quoted} ${alias}`;
  const world = childWorld(call.world, [literal("git"), ...args]);
  const where = `in the alias ${verb.text}`;
  once(shell, where, () => findDenials(shell, () => shell.script(`${line} "$@"`, world, {}), { where }));
}

/** A setting such as `core.pager` or `diff.external` is a command. */
function checkSetting({ world, shell }: Call, value: string): void {
  findDenials(shell, () => shell.script(value.replace(/^!/, ""), world, {}));
}

function findRunCommands(call: Call, verb: string, args: Arg[], options: Options): void {
  const [first, ...rest] = textsOf(options.operands).filter((word, index) => index > 0 || word !== "set");
  if (verb === "config" && first?.startsWith("alias.") && rest[0]) findAliased(call, literal(first), rest[0], []);
  if (verb === "submodule" && first === "foreach") {
    const start = args.findIndex(({ text }) => text === "foreach") + 1;
    checkSetting(call, textsOf(readOptions(args.slice(start), "", { inOrder: true }).operands).join(" "));
  }
  if (verb === "difftool")
    for (const { text } of readOptions(args, "-x --extcmd").valuesOf("-x --extcmd")) checkSetting(call, text);
}
