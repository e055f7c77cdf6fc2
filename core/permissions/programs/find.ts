import { basename } from "node:path";
import { listingDoubts } from "../places.ts";
import { nameMatcher } from "../shell/globs.ts";
import { type Arg, type Call, literal, type Outcome, tame, unknown } from "../shell/model.ts";
import { textsOf } from "../shell/options.ts";
import { checkPaths, secretsUnder } from "../shell/paths.ts";
import { ask, requireKnown } from "../shell/verdicts.ts";
import { guessed } from "../shell/worlds.ts";
import { checkWiping } from "./file-commands.ts";

const RUNS = /^-(exec|ok)(dir)?$/;
const WRITES = /^-(delete|fprint0?|fprintf|fls|files0-from)$/;
const NARROWS = /^-(i?name|i?path|i?regex|empty|newer|[acm](time|min)|size)$/;

export function runFind(call: Call): Partial<Outcome> {
  const { world, shell } = call;
  const args = call.args.slice(
    Math.max(
      0,
      call.args.findIndex(({ text }) => !/^-[HLPE]$/.test(text)),
    ),
  );
  const firstTest = args.findIndex(({ text }) => /^[-(!]/.test(text));
  const starts = firstTest < 0 ? args : args.slice(0, firstTest);
  const folders = starts.length > 0 ? starts : [literal(".")];
  const { tests, commands } = splitActions(args.slice(starts.length));
  const words = textsOf(tests);

  requireKnown(call, [...starts, ...tests]);
  checkPaths(call, folders, listingDoubts);
  const writing = words.find((word) => WRITES.test(word));
  if (writing) ask(call, `find ${writing} changes files`);
  const deletes = writing === "-delete" || commands.some(([name]) => name?.text === "rm");
  if (deletes && !words.some((word) => NARROWS.test(word))) checkWiping(call, folders);

  const names = (): Arg[] => [
    tame("{}"),
    ...folders.flatMap((folder) => secretsUnder(folder, call)).filter(selector(words)),
  ];
  const inner = words.some((word) => /^-(exec|ok)dir$/.test(word)) ? { ...world, cwd: undefined } : world;
  const outputs = commands.flatMap((command) =>
    names().map((name) => shell.command(filledIn(command, "{}", name), inner, {}).output),
  );
  const listsNames = commands.length === 0 && !words.some((word) => /^-(printf|ls)$/.test(word));
  return { output: listsNames ? { names } : guessed(outputs) };
}

/** The command with a name in the place of each marker. */
export function filledIn(command: Arg[], marker: string, name: Arg): Arg[] {
  return command.map((arg) => {
    if (arg.text === marker) return name;
    return arg.text.includes(marker)
      ? unknown(
          arg.source ?? arg.text,
          arg.text.replaceAll(marker, () => name.text),
        )
      : arg;
  });
}

function splitActions(expression: Arg[]): { tests: Arg[]; commands: Arg[][] } {
  const tests: Arg[] = [];
  const commands: Arg[][] = [];
  let command: Arg[] | undefined;
  for (const arg of expression) {
    if (!command) {
      tests.push(arg);
      if (RUNS.test(arg.text)) commands.push((command = []));
    } else if (arg.text === ";" || (arg.text === "+" && command.at(-1)?.text === "{}")) command = undefined;
    else command.push(arg);
  }
  return { tests, commands };
}

/** Whether a file may be among the results, going by `-name` alone. */
function selector(words: string[]): (file: Arg) => boolean {
  const firstAction = words.findIndex((word) => RUNS.test(word) || word.startsWith("-print"));
  // A test after an action does not narrow it.
  if (firstAction >= 0 && words.slice(firstAction).some((word) => /^-i?name$/.test(word))) return () => true;
  const isName = (index: number): boolean =>
    /^-i?name$/.test(words[index] ?? "") && !/^(!|-not)$/.test(words[index - 1] ?? "");
  const matchers = words
    .filter((_, index) => isName(index - 1))
    .map((name) => nameMatcher(name, { dot: true, nocase: true }));
  const isAlternative = (index: number): boolean =>
    isName(index + 1) && (isName(index - 2) || words[index - 1] === "-prune");
  const hasOtherWays = words.some(
    (word, index) =>
      word === "," ||
      (/^-or?$/.test(word) && !isAlternative(index)) ||
      (/^(!|-not)$/.test(word) && words[index + 1] === "("),
  );
  return ({ text }) => hasOtherWays || matchers.length === 0 || matchers.some((matches) => matches(basename(text)));
}
