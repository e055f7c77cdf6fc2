import { PIPED_DOWNLOAD } from "../rules/bans.ts";
import { OTHER_SHELLS, POSIX_SHELLS } from "../rules/programs.ts";
import {
  type Arg,
  type Call,
  type Handler,
  likelyText,
  literal,
  type Outcome,
  positional,
  programOf,
  spelled,
  type Stream,
  unknown,
  withVariable,
  type World,
} from "../shell/model.ts";
import { readOptions } from "../shell/options.ts";
import { checkPaths, contentOf, placeOf } from "../shell/paths.ts";
import { ask, askAboutLine, deny, findDenials, once } from "../shell/verdicts.ts";
import { blur } from "../shell/worlds.ts";
import { checkBans } from "./bans.ts";

const ACTIVATION = /^(\.\/)?([\w-]+\/)*\.?venv\/(bin|Scripts)\/activate$/;

export function shellFor(program: string): Handler | undefined {
  if (program === "eval") return (call) => runText(call, streamOf(call.args), call.world, call.input);
  if (program === "source" || program === ".") return runSource;
  if (OTHER_SHELLS.has(program)) return runOtherShell;
  return POSIX_SHELLS.has(program) ? runShell : undefined;
}

export function streamOf(args: Arg[]): Stream {
  const text = args.map((arg) => arg.text).join(" ");
  return args.every(({ known }) => known)
    ? { text }
    : { guess: () => text, downloaded: args.some((arg) => arg.downloaded) };
}

/** A new shell sees only exported variables, so those of this one become guesses. */
export function childWorld({ cwd, variables }: World, parameters?: Arg[]): World {
  const guesses = [...variables].map(
    ([name, value]) => [name, { ...value, ...unknown(`$${name}`, value.text), tame: false }] as const,
  );
  return { cwd, variables: new Map(guesses), functions: new Map(), parameters: parameters && positional(parameters) };
}

/** Text that is known is judged like the line itself. Any other is asked, and searched for a denial. */
export function runText(call: Call, script: Stream, world: World, input: Stream): Outcome | undefined {
  const { shell } = call;
  if (script.downloaded) deny(call, PIPED_DOWNLOAD);
  if (script.text !== undefined) return shell.script(script.text, world, input);
  askAboutLine(call, `what ${call.program} will run is not known beforehand`);
  findDenials(shell, () => shell.script(likelyText(script) ?? "", world, input));
  return undefined;
}

function runShell(call: Call): Partial<Outcome> | void {
  const args = call.args.map((arg) => (/^\+[a-zO]+$/.test(arg.text) ? { ...arg, text: `-${arg.text.slice(1)}` } : arg));
  const { operands, has, given } = readOptions(args, "-o -O --rcfile --init-file", { inOrder: true });
  const [first, ...rest] = operands;
  const unusual = given.find(
    ({ name, value }) =>
      !/^-([ceuxvlnso]|-login|-norc|-noprofile|-version)$/.test(name) || (value && value.text !== "pipefail"),
  );
  if (call.program === "zsh") askAboutLine(call, "zsh may read it otherwise than bash");
  if (unusual) ask(call, `${unusual.name} changes how the shell works`);
  if (has("--version") && operands.length === 0) return;
  if (has("-n") && !has("-c") && !call.args.some(({ text }) => text.startsWith("+"))) return checkPaths(call, operands);
  if (has("-c")) {
    const world = childWorld(call.world, rest.length > 0 ? rest : [call.name]);
    return { output: runText(call, streamOf(operands.slice(0, 1)), world, call.input)?.output };
  }
  if (!first || first.text === "-" || has("-s")) {
    return { output: runText(call, call.input, childWorld(call.world, [call.name, ...operands]), {})?.output };
  }
  checkPaths(call, [first]);
  runScriptFile(call, first, rest, { needsShebang: false });
  ask(call, `it runs the script ${spelled([first])}`, call.args[0] === first ? 1 : undefined);
}

function runSource(call: Call): Partial<Outcome> | void {
  const [file, ...args] = call.args;
  const { world, shell } = call;
  if (!file) return;
  checkPaths(call, [file]);
  if (file.known && ACTIVATION.test(file.text)) return;
  const parameters = args.length > 0 ? [file, ...positional(args)] : world.parameters;
  const ends = skimFile(call, file, { ...world, parameters });
  ask(call, `it runs the script ${spelled([file])}`);
  if (ends.length === 0) return;
  if (!shell.isSkimming) return { worlds: [{ ...world, functions: blur(ends).functions }] };
  const own = world.variables.get("BASH_SOURCE") ?? unknown("$BASH_SOURCE");
  return { worlds: ends.map((end) => withVariable({ ...end, parameters: world.parameters }, "BASH_SOURCE", own)) };
}

function runOtherShell(call: Call): void {
  const start = call.args.findLastIndex(({ text }) => /^(-c|-command|\/\/?[ck])$/i.test(text));
  const words = call.args.slice(start + 1);
  const script = words.length > 0 ? streamOf(words) : call.input;
  runText(call, { downloaded: script.downloaded, guess: () => likelyText(script) }, childWorld(call.world), {});
  const file = words.find(({ text }) => /\.(ps1|cmd|bat|fish)$/i.test(text));
  if (file) runScriptFile(call, file, words.slice(words.indexOf(file) + 1));
}

/** A script is asked as a whole, but what can be read of it is searched for a denial. */
export function runScriptFile(call: Call, file: Arg, args: Arg[], { needsShebang } = { needsShebang: true }): void {
  if (!needsShebang) checkBans({ ...call, program: programOf(file.text), name: file, args });
  if (needsShebang && /^#!(?!.*sh\b)/.test(likelyText(contentOf(file, call)) ?? "")) return;
  skimFile(call, file, childWorld(call.world, [literal(file.text), ...args]));
}

/** Gives the states at the file's end, if it was read that far. */
function skimFile(call: Call, file: Arg, world: World): World[] {
  const { shell, input } = call;
  const content = contentOf(file, call);
  if (content.downloaded) deny(call, PIPED_DOWNLOAD);
  const text = likelyText(content);
  let ends: World[] = [];
  if (text === undefined || text.includes("\0")) return ends;
  const start = withVariable(world, "BASH_SOURCE", literal(file.text));
  const skim = (): void => shell.skim(() => (ends = shell.script(text, start, input).worlds));
  const key = `${placeOf(file, call) ?? file.text} ${spelled(world.parameters?.slice(1, 2) ?? [])}`;
  once(shell, key, () =>
    findDenials(shell, skim, { where: `in ${spelled([file])}`, mayInstall: shell.filesMayInstall }),
  );
  return ends;
}
