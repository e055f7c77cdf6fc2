import { basename, resolve } from "node:path";
import { isInside } from "../../system/files.ts";
import { listingDoubts, realRoot } from "../places.ts";
import { LIKELY_PROGRAMS } from "../rules/bans.ts";
import { COMMAND_RUNNERS, DOWNLOADERS, INERT, PASSIVE, PROJECT_TOOL, SYSTEM_FOLDER } from "../rules/programs.ts";
import { READERS } from "../rules/readers.ts";
import { type Arg, type Call, type Handler, literal, type Outcome, programOf, type Scope } from "../shell/model.ts";
import { readOptions, table } from "../shell/options.ts";
import { checkFolder, checkPaths, checkPossiblePaths, placeOf } from "../shell/paths.ts";
import { allowances, ask, askUnfamiliar, findDenials } from "../shell/verdicts.ts";
import { checkBans } from "./bans.ts";
import { BUILTINS } from "./builtins.ts";
import { FILE_COMMANDS } from "./file-commands.ts";
import { runFind } from "./find.ts";
import { runGit } from "./git.ts";
import { runInterpreter } from "./interpreters.ts";
import { runMake } from "./make.ts";
import { PACKAGE_MANAGERS } from "./package-managers.ts";
import { PRINTERS } from "./printers.ts";
import { readerFor } from "./readers.ts";
import { runScriptFile, shellFor } from "./shells.ts";
import { runTool } from "./toolchains.ts";
import { wrapperFor } from "./wrappers.ts";

const HANDLERS = new Map<string, Handler>([
  ...BUILTINS,
  ...PRINTERS,
  ...FILE_COMMANDS,
  ...PACKAGE_MANAGERS,
  ["git", runGit],
  ["find", runFind],
  ...table({ "make gmake just": runMake }),
]);

export function runCommand([name, ...args]: Arg[], scope: Scope): Outcome {
  const { world, input, shell } = scope;
  if (!name) return { worlds: [world], output: {} };
  const call: Call = { ...scope, program: programOf(name.text), name, args };
  const gitCommand = /^git-(push|commit|fetch|pull|stash|reset|clean|filter-repo|lfs)$/.exec(call.program)?.[1];
  if (gitCommand) findDenials(shell, () => shell.command([literal("git"), literal(gitCommand), ...args], world, input));
  checkBans(call);
  // A variable that is not set leaves no argument behind.
  const present = args.filter(({ text, known }) => known || text !== "");
  if (present.length < args.length) findDenials(shell, () => shell.command([name, ...present], world, input));
  if (!INERT.has(call.program) && !BUILTINS.has(call.program) && !PRINTERS.has(call.program)) checkFolder(call);

  if (!isPassive(call)) shell.mayWrite = true;

  let result: Partial<Outcome> | void = undefined;
  if (isTrusted(call)) result = handlerFor(call.program)(call);
  else runStranger(call);
  const downloaded = DOWNLOADERS.has(call.program) || input.downloaded || args.some((arg) => arg.downloaded);
  return { worlds: result?.worlds ?? [world], output: downloaded ? { downloaded } : (result?.output ?? {}) };
}

/** Whether any use of it that changes a file raises a concern. An `allow` pattern may hide that. */
function isPassive(call: Call): boolean {
  const isListed = [INERT, BUILTINS, PRINTERS, READERS, PASSIVE].some((programs) => programs.has(call.program));
  return isListed && !PROJECT_TOOL.test(call.name.text) && allowances(call).length === 0;
}

function handlerFor(program: string): Handler {
  if (INERT.has(program)) return () => {};
  return HANDLERS.get(program) ?? shellFor(program) ?? wrapperFor(program) ?? readerFor(program) ?? runOther;
}

function runOther(call: Call): void {
  const { program, args, world, shell } = call;
  if (COMMAND_RUNNERS.has(program))
    for (const { text } of args)
      findDenials(shell, () => shell.script(text.replace(/^(p?npm|yarn|bun):/, "$1 run "), world, {}));
  if (DOWNLOADERS.has(program)) noteDownloads(call);
  if (!runInterpreter(call)) runTool(call);
}

function noteDownloads(call: Call): void {
  const output = call.program === "wget" ? "-O --output-document" : "-o --output";
  const { operands, valuesOf, has } = readOptions(call.args, output);
  const keepsName = call.program === "wget" ? !has(output) : has("-O --remote-name");
  const files = keepsName ? operands.map(({ text }) => literal(basename(text))) : valuesOf(output);
  for (const file of files) call.shell.written.set(placeOf(file, call) ?? file.text, { downloaded: true });
}

/** Whether the name is sure to mean the program that the rules know by it. */
function isTrusted({ name: { text, known }, world, shell: { policy } }: Call): boolean {
  if (!known) return false;
  if (/^[a-z\d_.:+[-]+$/.test(text) || SYSTEM_FOLDER.test(text)) return true;
  if (world.cwd === undefined || !PROJECT_TOOL.test(text)) return false;
  // Links are not followed: a virtual environment's python is one to the system's.
  return [policy.root, realRoot(policy)].some((root) => isInside(root, resolve(world.cwd ?? root, text)));
}

/** It is asked, but auto-accept would run it, so every likely meaning is searched for a denial. */
function runStranger(call: Call): void {
  const { name, args, world, input, shell } = call;
  findDenials(shell, () => handlerFor(call.program)(call));
  if (/[\\/]/.test(name.text)) runScriptFile(call, name, args);
  if (name.known) return askStranger(call);
  if (name.downloaded) findDenials(shell, () => shell.command([literal("eval"), name], world, input));
  findDenials(shell, () => shell.command(args, world, input));
  for (const [program, hint] of Object.entries(LIKELY_PROGRAMS)) {
    if (!hint.test(`${name.source?.slice(0, 200)} ${args[0]?.text}`)) continue;
    findDenials(shell, () => shell.command([literal(program), ...args], world, input));
  }
  ask(call, `the command's name, ${name.source}, is not known before it runs`);
}

function askStranger(call: Call): void {
  checkPaths(call, [call.name], listingDoubts);
  checkPossiblePaths(call);
  askUnfamiliar(call);
}
