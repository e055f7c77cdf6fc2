import { TOOLS } from "../rules/toolchains.ts";
import { type Arg, type Call, type Handler, literal } from "../shell/model.ts";
import { type Options, readOptions, table, textsOf } from "../shell/options.ts";
import { ask, askAboutLaunch, findDenials, requireKnown } from "../shell/verdicts.ts";
import { beginsWith } from "./bans.ts";
import { enter } from "./builtins.ts";
import { runInterpreter } from "./interpreters.ts";
import { findWorkspaceScripts, packagesFor, runPackageScript, runScriptsLike } from "./package-scripts.ts";
import { childWorld, runText, streamOf } from "./shells.ts";
import { runTool } from "./toolchains.ts";

const FOLDER = "-C --prefix --dir --cwd";
const SELECTOR = "-F --filter --workspace";
const VALUED = `${FOLDER} ${SELECTOR} -p --package --call --loglevel --reporter --script-shell --registry`;
const PLAIN = `${FOLDER} ${SELECTOR} -w -r -s -q -y --recursive --workspaces --workspace-root --silent --quiet --yes --no --no-install --if-present --parallel --stream --loglevel --reporter --bun --offline`;
const STEERING = "--script-shell --node-options --userconfig --globalconfig";
/** Those of pnpm and yarn that are neither allowed nor denied. */
const OWN_COMMAND =
  /^(audit|cache|config|create|deploy|doctor|help|info|init|licenses|npm|outdated|pack|patch|rebuild|set|store|version|view)$/;

/** The names under which npx knows a program by another. */
const PACKAGE_PROGRAMS = table({
  "firebase-tools": "firebase",
  "netlify-cli": "netlify",
  "eas-cli": "eas",
  "aws-cdk": "cdk",
  "@changesets/cli": "changeset",
  "@biomejs/biome": "biome",
  "@playwright/test": "playwright",
});

export const PACKAGE_MANAGERS = table<Handler>({
  "npm pnpm yarn bun": runManager,
  "npx pnpx bunx": (call) => runBinary(call, call.args),
  "run-s run-p npm-run-all": runScriptsLike,
  "turbo nx lerna": (call) => {
    findWorkspaceScripts(call);
    runTool(call);
  },
});

function runManager(outer: Call): void {
  const { program } = outer;
  const valued = program === "npm" ? `${VALUED} -w` : VALUED;
  const leading = readOptions(outer.args, valued, { inOrder: true });
  // npm takes its own options anywhere; the others hand what follows the script's name to the script.
  const afterVerb = readOptions(leading.operands.slice(1), valued, { inOrder: program !== "npm" });
  const [verb, ...rest] = leading.operands;
  const isRun = beginsWith([verb?.text ?? ""], "run~-script|rum|urn");
  const own = isRun || program === "npm" ? [leading, afterVerb] : [leading];
  const valuesOf = (names: string): Arg[] => own.flatMap((options) => options.valuesOf(names));

  const [folder] = valuesOf(FOLDER);
  const call = folder ? { ...outer, world: enter(outer, folder) } : outer;
  checkOptions(call, leading);
  if (own.some(({ has }) => has(STEERING))) askAboutLaunch(call, "an option changes what the script runs");
  const selectors = textsOf(valuesOf(`${SELECTOR} -w`));
  const isWide =
    selectors.length > 0 ||
    own.some(({ has }) => has("-r --recursive --workspaces")) ||
    call.args.some(({ text }) => text === "-ws");
  const packages = packagesFor(call, isWide ? selectors : undefined);

  if (!verb) return runTool(call);
  if (!verb.known) askAboutLaunch(call, `the value of ${verb.source} is not known before the command runs`);
  if (program === "yarn" && /^workspaces?$/.test(verb.text) && !/^(list|info)$/.test(rest[0]?.text ?? ""))
    return runInWorkspaces(call, verb, rest);
  if (/^(exec?|x|dlx)$/.test(verb.text)) {
    if (verb.text === "dlx") ask(call, "it downloads a package and runs it");
    return runBinary(call, rest);
  }
  if (program === "npm" && /^(t|tst)$/.test(verb.text))
    return runPackageScript(call, [literal("test"), ...rest], packages);
  const words = isRun ? afterVerb.operands : leading.operands;
  const [name] = words;
  if (!name) return;
  const isOwnCommand =
    !isRun &&
    (program === "npm"
      ? !/^(test|start|stop|restart)$/.test(name.text)
      : beginsWith(textsOf(words), TOOLS.get(program)?.does ?? ""));
  if (isOwnCommand) return runTool(call);
  if (program === "npm" || name.text === "test" || packages.some(({ scripts }) => scripts.has(name.text)))
    return runPackageScript(call, words, packages);
  // With no such script, these managers run the installed program of that name.
  if (program !== "bun" ? !OWN_COMMAND.test(name.text) : TOOLS.has(name.text) || name.text === "tsx") {
    return void call.shell.command(words, call.world, call.input);
  }
  findDenials(call.shell, () => call.shell.command(words, call.world, call.input));
  if (!runInterpreter(call)) runTool(call);
}

function checkOptions(call: Call, { given }: Options): void {
  const unusual = given.find(({ name }) => !`${PLAIN} -v --version --help`.split(" ").includes(name));
  if (unusual) ask(call, `${unusual.name} changes what ${call.program} runs`);
  requireKnown(
    call,
    given.flatMap(({ value }) => value ?? []),
  );
}

/** `yarn workspace api test` and `yarn workspaces foreach run test` are yarn once more, in other folders. */
function runInWorkspaces(call: Call, verb: Arg, [selector, ...rest]: Arg[]): void {
  const members = packagesFor(call, verb.text === "workspace" ? [selector?.text ?? ""] : []);
  const { operands } = readOptions(rest, "-j --jobs --from --include --exclude", { inOrder: true });
  for (const cwd of members.length > 0 ? members.map(({ folder }) => folder) : [call.world.cwd]) {
    call.shell.command([call.name, ...operands], { ...call.world, cwd }, call.input);
  }
}

function runBinary(call: Call, args: Arg[]): void {
  const { world, input, shell } = call;
  const options = readOptions(args, `${VALUED} -w${call.program === "pnpm" ? "" : " -c"}`, { inOrder: true });
  const [name, ...rest] = options.operands;
  checkOptions(call, options);
  const lines =
    options.has("-c --shell-mode") && call.program === "pnpm" ? options.operands : options.valuesOf("-c --call");
  if (lines.length > 0) runText(call, streamOf(lines), childWorld(world), input);
  if (!name) return options.has("-v --version") ? undefined : askAboutLaunch(call, "it opens a shell");
  if (call.program === "yarn" && name.text.includes(" "))
    runText(call, streamOf(options.operands), childWorld(world), input);
  const program = PACKAGE_PROGRAMS.get(name.text.replace(/(?<=.)@.*/, "")) ?? name.text;
  // npx fetches what is not installed, and a package called `ls` is not the system's.
  const isFetched =
    /^(npx|pnpx|bunx|npm|bun)$/.test(call.program) &&
    !TOOLS.has(program) &&
    program !== "tsx" &&
    program !== "cross-env";
  const reason = `${call.program} may download ${name.text} and run it`;
  if (options.has("-p --package")) askAboutLaunch(call, reason);
  else if (isFetched || /.@/.test(name.text)) ask(call, reason, call.args.indexOf(name) + Math.min(2, 1 + rest.length));
  shell.command([{ ...name, text: program }, ...rest], world, input);
}
