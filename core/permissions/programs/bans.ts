import { matchesPattern } from "../patterns.ts";
import { BANNED_ARGUMENTS, BANNED_WHEN_BARE, BANS, type Ban, PLAIN_VERB } from "../rules/bans.ts";
import { type Call, programOf } from "../shell/model.ts";
import { readOptions, textsOf } from "../shell/options.ts";
import { commandOf, deny } from "../shell/verdicts.ts";

const MOST_LEADING_OPTIONS = 40;
const LONGEST_MATCHED = 20_000;

/** Whether the words begin with one of the subcommands of a rule. */
export function beginsWith(words: string[], subcommands: string): boolean {
  return subcommands
    .split(", ")
    .some((subcommand) =>
      subcommand
        .split(" ")
        .every(
          (choices, index) => choices === "*" || choices.split("|").some((choice) => fits(words[index] ?? "", choice)),
        ),
    );
}

function fits(word: string, choice: string): boolean {
  const [shortest = "", rest = ""] = choice.split("~");
  return word.startsWith(shortest) && (shortest + rest).startsWith(word);
}

export function checkBans(call: Call): void {
  const readings = readingsOf(textsOf(call.args));
  const lines = [
    commandOf(call),
    ...[textsOf(call.args), ...readings].map((words) => [call.program, ...words].join(" ")),
  ];
  const pattern = call.shell.policy.deny.find((denied) =>
    [denied, byProgram(denied)].some((spelling) => lines.some((line) => matchesPattern(spelling, line))),
  );
  const ban = pattern === undefined ? builtInBan(call, readings) : { why: `the config denies "${pattern}"` };
  if (ban) deny(call, ban);
}

/** `bin/rails db:drop` also means `rails db:drop`. A name that a wildcard leaves open, as in `bin/*`, stays. */
function byProgram(pattern: string): string {
  return pattern.replace(/^[^\s*?]+(?= |$)|^[^\s*?]+\.\w+(?=\*)/, programOf);
}

function builtInBan({ program, args }: Call, readings: string[][]): Ban | undefined {
  const line = ` ${textsOf(args).join(" ").slice(0, LONGEST_MATCHED)} `;
  const [ban] = BANNED_ARGUMENTS.find(([, programs]) => programs.get(program)?.test(line)) ?? [];
  if (ban) return ban;
  const options = readOptions(args, "--cwd --token --scope --registry --network-timeout");
  if (options.operands.length === 0 && !options.has("-v -h --version --help") && BANNED_WHEN_BARE.has(program)) {
    return BANNED_WHEN_BARE.get(program);
  }
  const operands = readings.map((words) => words.filter((word) => !word.startsWith("-")));
  return BANS.find(([, programs]) => {
    const subcommands = programs.get(program);
    return subcommands === "*" || (subcommands && operands.some((words) => beginsWith(words, subcommands)));
  })?.[0];
}

/** The words from each place where the subcommand may stand: one that follows an option may be its value, or not. */
function readingsOf(words: string[]): string[][] {
  const readings: string[][] = [];
  for (const [index, word] of words.slice(0, MOST_LEADING_OPTIONS).entries()) {
    if (/^[-+]/.test(word)) continue;
    readings.push(words.slice(index));
    const before = words[index - 1] ?? "";
    if (!/^-[^=]*$/.test(before) || (PLAIN_VERB.test(word) && /^(-s|-q|-r|--silent|--quiet|--recursive)$/.test(before)))
      break;
  }
  return readings;
}
