import { type Wrapper, WRAPPERS } from "../rules/programs.ts";
import { type Arg, type Call, type Handler, likelyText, literal, type Outcome, unknown } from "../shell/model.ts";
import { readOptions } from "../shell/options.ts";
import { assign } from "../shell/variables.ts";
import { ask, findDenials, requireKnown } from "../shell/verdicts.ts";
import { guessed, mayBeLost } from "../shell/worlds.ts";
import { enter } from "./builtins.ts";
import { filledIn } from "./find.ts";
import { childWorld, runText, streamOf } from "./shells.ts";
import { runTool } from "./toolchains.ts";

const MOST_ITEMS = 50;

export function wrapperFor(program: string): Handler | undefined {
  if (program === "env" || program === "cross-env") return runEnv;
  if (program === "xargs") return runXargs;
  const wrapper = WRAPPERS.get(program);
  return wrapper && ((call) => runWrapper(call, wrapper));
}

function runWrapper(
  call: Call,
  { valued, skip = 0, verbs, script = "", joins, plain }: Wrapper,
): Partial<Outcome> | void {
  const { program, world, input, shell } = call;
  const front = readOptions(call.args, valued, { inOrder: true });
  if (program === "command" && front.has("-v -V")) return { output: { guess: () => call.args.at(-1)?.text } };
  if (verbs && !verbs.split(" ").includes(front.operands[0]?.text ?? "")) return runTool(call);
  const options = verbs ? readOptions(front.operands.slice(1), valued, { inOrder: true }) : front;
  const command = options.operands.slice(skip).filter(({ text }, index) => index > 0 || text !== "--");

  for (const line of readOptions(call.args, valued).valuesOf(script))
    runText(call, streamOf([line]), childWorld(world), input);
  const isPlain = [...front.given, ...options.given].every(({ name }) => plain?.split(" ").includes(name));
  if (plain === undefined || !isPlain) ask(call, `${program} may change what the command does`);
  requireKnown(call, call.args.slice(0, call.args.length - command.length));
  if (joins)
    return void runText(
      call,
      command.length > 0 ? streamOf(command.filter(({ text }) => text !== ":::")) : input,
      childWorld(world),
      input,
    );
  const outcome = shell.command(command, world, input);
  return program === "command" || program === "builtin"
    ? outcome
    : { output: mayBeLost(outcome.output), worlds: external(call, outcome) };
}

/** `env cd x` or `nice cd x` does not move this shell, but a keyword such as zsh's `noglob` would. */
function external({ world }: Call, { worlds }: Outcome): Outcome["worlds"] {
  return [world, ...worlds.filter(({ cwd }) => cwd !== world.cwd).map((moved) => ({ ...moved, succeeded: undefined }))];
}

function runEnv(call: Call): Partial<Outcome> {
  const { input, shell } = call;
  const options = readOptions(call.args, "-u -C -S -P -a --unset --chdir --split-string --argv0", { inOrder: true });
  const operands = options.operands.filter(({ text }, index) => index > 0 || text !== "-");
  const start = operands.findIndex(({ text }) => !/^[^=]+=/.test(text));
  const [folder] = options.valuesOf("-C --chdir");
  let world = folder ? enter(call, folder) : call.world;
  for (const setting of start < 0 ? operands : operands.slice(0, start)) {
    const [name = ""] = setting.text.split("=", 1);
    const value = {
      ...setting,
      text: setting.text.slice(name.length + 1),
      source: setting.source?.slice(name.length + 1),
    };
    requireKnown(call, [setting]);
    world = assign(name, value, world, shell);
  }
  const command = start < 0 ? [] : operands.slice(start);
  const lines = options.valuesOf("-S --split-string");
  if (lines.length > 0)
    findDenials(shell, () => runText(call, streamOf([literal("env"), ...lines, ...command]), world, input));
  if (options.has("-S -P -a --split-string --argv0")) ask(call, "env changes what the command does");
  else if (start < 0) ask(call, "it prints the environment, which may hold secrets");
  requireKnown(call, options.valuesOf("-u --unset"));
  return { output: mayBeLost(shell.command(command, world, input).output) };
}

function runXargs(call: Call): Partial<Outcome> {
  const { world, input, shell } = call;
  const options = readOptions(
    call.args.map((arg) => (/^(-i|--replace)$/.test(arg.text) && arg === call.args[0] ? literal("-I{}") : arg)),
    "-a -d -E -I -J -L -n -P -s --arg-file --delimiter --max-args --max-procs --max-chars",
    { inOrder: true },
  );
  const command = options.operands.length > 0 ? options.operands : [literal("echo")];
  const [marker] = options.valuesOf("-I -J --replace");
  if (options.has("-a -d -i --arg-file --delimiter --process-slot-var"))
    ask(call, "what xargs will pass on is not known");
  requireKnown(call, call.args.slice(0, call.args.length - options.operands.length));

  const guesses = likelyText(input)?.match(marker || options.has("-0 --null") ? /.+/g : /[^\s"']+/g) ?? ["…"];
  const items: Arg[] =
    input.names?.() ??
    guesses.slice(0, MOST_ITEMS).map((text) => ({ ...unknown("xargs's input", text), downloaded: input.downloaded }));
  const commands = marker ? items.map((item) => filledIn(command, marker.text, item)) : [[...command, ...items]];
  if (!marker && options.has("-n -L --max-args"))
    commands.push(...items.map((_, index) => [...command, ...items.slice(index)]));
  return { output: guessed(commands.map((words) => shell.command(words, world, {}).output)) };
}
