import { isAbsolute, resolve } from "node:path";
import { withDriveLetter } from "../../system/files.ts";
import { listingDoubts } from "../places.ts";
import {
  type Arg,
  type Call,
  type Handler,
  likelyText,
  literal,
  type Outcome,
  type Stream,
  unknown,
  withVariable,
  type World,
} from "../shell/model.ts";
import { testResult } from "../shell/conditions.ts";
import { readOptions, table, textsOf } from "../shell/options.ts";
import { checkPaths, placeOf } from "../shell/paths.ts";
import { assign, checkSubscript } from "../shell/variables.ts";
import { ask, findDenials, requireKnown } from "../shell/verdicts.ts";
import { guessed } from "../shell/worlds.ts";

const HARMLESS_SET = /^([-+][euxvEC]*o?|pipefail|errexit|nounset|xtrace)$/;

/** The commands that change the shell's own state. */
export const BUILTINS = table<Handler>({
  "cd pushd popd": changeFolder,
  "export declare typeset local readonly": declare,
  read: readVariables,
  unset: (call) => ({ worlds: [unset(call)] }),
  set: setOptions,
  shift: ({ world, args }) => {
    const parameters = args.length === 0 ? world.parameters?.toSpliced(1, 1) : undefined;
    return { worlds: [{ ...world, parameters }] };
  },
  "break continue return": ({ shell, world }) => void shell.jumps.push(world),
  "trap alias": (call) => {
    const { args, world, shell } = call;
    const scripts = textsOf(args).map((text) => (call.program === "alias" ? text.replace(/^[\w-]+=/, "") : text));
    const outputs: Stream[] = [];
    for (const script of scripts) findDenials(shell, () => outputs.push(shell.script(script, world, {}).output));
    ask(call, `${call.program} changes what runs later`);
    return { output: guessed(outputs) };
  },
  "test [": (call) => {
    for (const arg of call.args) checkSubscript(arg, call.world, call.shell);
    checkPaths(
      call,
      call.args.filter((_, index) => /^-[edfsrwxLh]$/.test(call.args[index - 1]?.text ?? "")),
      listingDoubts,
    );
    const words = call.program === "[" ? call.args.slice(0, -1) : call.args;
    return { worlds: [{ ...call.world, succeeded: call.shell.isSkimming ? testResult(words) : undefined }] };
  },
  exit: ({ shell, world }) => ({ worlds: shell.isSkimming ? [] : [world] }),
});

/** The state after `cd`, or after an option such as `git -C`. */
export function enter(call: Call, folder: Arg): World {
  const { world } = call;
  requireKnown(call, [{ ...folder, tame: false }]);
  checkPaths(call, [folder], listingDoubts);
  const isLikely = call.shell.isSkimming && call.shell.policy.disk.kindOf(placeOf(folder, call) ?? "") === "folder";
  const isClear = (folder.known || isLikely) && (world.cwd !== undefined || isAbsolute(folder.text));
  return { ...world, cwd: isClear ? resolve(world.cwd ?? "/", withDriveLetter(folder.text)) : undefined };
}

function changeFolder(call: Call): Partial<Outcome> {
  const { program, args, world, shell } = call;
  const { operands, given } = readOptions(args);
  const [folder = literal(shell.policy.home)] = operands;
  const before = world.cwd === undefined ? unknown("$OLDPWD") : literal(world.cwd);
  const goesBack = program === "popd" || folder.text === "-";
  const memory = program === "cd" ? "OLDPWD" : "DIRSTACK";
  const target = goesBack ? (world.variables.get(memory) ?? unknown(`$${memory}`)) : folder;
  const isPlain = given.length === 0 && operands.length < 2 && (program !== "pushd" || operands.length === 1);
  const moved = enter(call, isPlain ? target : unknown(textsOf(args).join(" ")));
  const remembered = withVariable(moved, "OLDPWD", before);
  const after =
    program === "cd" ? remembered : withVariable(remembered, memory, goesBack ? unknown(`$${memory}`) : before);
  const isCertain = after.cwd !== undefined && shell.policy.disk.kindOf(after.cwd) === "folder";
  // With a variable that is not set, `cd` succeeds without going there.
  const failure = isCertain ? [] : [{ ...world, succeeded: target.text === "" ? undefined : false }];
  return {
    worlds: [{ ...after, succeeded: true }, ...failure],
    output: program === "cd" && !goesBack ? { text: "" } : {},
  };
}

function declare(call: Call): Partial<Outcome> {
  const { operands, given } = readOptions(call.args);
  if (operands.length === 0) ask(call, "it prints the environment, which may hold secrets");
  else if (given.length > 0 || call.program === "readonly") ask(call, "it changes how a variable behaves");
  let { world } = call;
  for (const operand of operands) {
    const [, name, text] = /^(\w+)(?:=(.*))?$/s.exec(operand.text) ?? [];
    if (name === undefined) ask(call, "the variable's name is not known");
    if (name === undefined) checkSubscript(operand, world, call.shell);
    if (name === undefined || (text === undefined && call.program === "export")) continue;
    const value = { ...operand, text: text ?? "", source: operand.source?.slice(name.length + 1) };
    // Such a variable ends with its function, which is not followed here.
    world = assign(
      name,
      call.program === "export" ? value : unknown(value.source ?? value.text, value.text),
      world,
      call.shell,
    );
  }
  return { worlds: [world] };
}

function readVariables(call: Call): Partial<Outcome> {
  const { operands, valuesOf } = readOptions(call.args, "-a -d -n -N -p -t -u");
  const names = [...operands, ...valuesOf("-a")];
  if (!names.every(({ text, known }) => known && /^\w+$/.test(text))) ask(call, "the variable's name is not known");
  const listed = names.length === 1 ? call.input.names?.() : undefined;
  const lines = likelyText(call.input)?.trim().split("\n").slice(0, 20) ?? [""];
  const values = listed ?? lines.map((line) => unknown(`$${names[0]?.text}`, line || undefined));
  const worlds = values.map((value) =>
    (names.length > 0 ? textsOf(names) : ["REPLY"]).reduce(
      (world, name) => assign(name, value, world, call.shell),
      call.world,
    ),
  );
  return { worlds };
}

function unset(call: Call): World {
  const names = textsOf(call.args);
  if (!call.args.every(({ text, known }) => known && /^\w+$/.test(text) && !call.world.functions.has(text))) {
    ask(call, "what it unsets cannot be followed");
  }
  const functions = new Map([...call.world.functions].filter(([name]) => !names.includes(name)));
  return names.reduce((world, name) => assign(name, literal(""), world, call.shell), {
    ...call.world,
    functions,
  } as World);
}

function setOptions(call: Call): Partial<Outcome> | void {
  const { args, world } = call;
  if (args.length > 0 && args.every(({ text, known }) => known && HARMLESS_SET.test(text))) return;
  ask(call, "it prints or changes the shell's settings");
  return { worlds: [{ ...world, parameters: [unknown("$0"), ...readOptions(args, "-o").operands] }] };
}
