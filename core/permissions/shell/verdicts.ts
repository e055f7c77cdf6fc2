import { doubt } from "../concerns.ts";
import { literalPattern, matchesPattern } from "../patterns.ts";
import { EXACT_ONLY } from "../rules/programs.ts";
import type { Ban } from "../rules/bans.ts";
import { type Call, type Shell, spelled } from "./model.ts";

export function commandOf({ name, args }: Call): string {
  return spelled([name, ...args]);
}

/** The `allow` patterns that cover this command, or one that runs it and names it, as `npx prisma *` does. */
export function allowances(call: Call): string[] {
  const { policy, callers } = call.shell;
  return policy.allow.filter(
    (pattern) =>
      matchesPattern(pattern, commandOf(call)) ||
      (call.name.known &&
        pattern.split(/[ *]+/).includes(call.name.text) &&
        callers.some((words) => matchesPattern(pattern, spelled(words)))),
  );
}

export function deny(call: Call, { why, installs }: Ban): void {
  call.shell.report({ effect: "deny", reason: `${why} (${commandOf(call).slice(0, 200)})`, installs });
}

/**
 * Asks about a command, unless the config allows it. `always` then covers this very command or,
 * with `stem`, any that begins with the same that many arguments.
 */
export function ask(call: Call, reason: string, stem?: number): void {
  if (allowances(call).length > 0) return;
  const head = [call.name, ...call.args.slice(0, stem)];
  const isWide = stem !== undefined && !EXACT_ONLY.has(call.program) && head.every((arg) => arg.known && !arg.glob);
  call.shell.report(doubt(reason, commandOf(call), isWide ? `${literalPattern(spelled(head))} *` : undefined));
}

/** Where an argument makes a program run another. A pattern such as `git *` would otherwise allow every command. */
export function askAboutLaunch(call: Call, reason: string): void {
  const isMeant = allowances(call).some((pattern) => pattern === "*" || pattern === literalPattern(commandOf(call)));
  if (!isMeant) call.shell.report(doubt(reason, commandOf(call)));
}

/** For a command whose own words do not tell what it does. `always` covers just this line. */
export function askAboutLine(call: Call, reason: string): void {
  if (allowances(call).length === 0) call.shell.report(doubt(reason, call.shell.line));
}

/** For a command that no rule allows. `always` covers its subcommand, such as `docker compose up *`. */
export function askUnfamiliar(call: Call): void {
  const words = call.args.slice(0, 2).map(({ text }) => /^\w[\w:./@-]*$/.test(text));
  const stem = words.includes(false) ? words.indexOf(false) : words.length;
  const head = spelled([call.name, ...call.args.slice(0, stem)]);
  ask(call, `${head} is not a known read, test or build command`, stem > 0 ? stem : undefined);
}

/** Whether all arguments are known. If not, it asks. */
export function requireKnown(call: Call, args = call.args): boolean {
  const open = args.find((arg) => !arg.known && !arg.tame);
  if (open) ask(call, `the value of ${open.source} is not known before the command runs`);
  return !open;
}

/** Inspects text that may or may not be run, or that is asked about as a whole: only denials count. */
export function findDenials(
  shell: Shell,
  inspect: () => void,
  { where, mayInstall }: { where?: string; mayInstall?: boolean } = {},
): void {
  for (const concern of shell.capture(inspect)) {
    if (concern.effect === "deny" && !(concern.installs && mayInstall))
      shell.report(where ? { ...concern, reason: `${where}: ${concern.reason}` } : concern);
  }
}

/** For a script or an alias, which may call itself. */
export function once(shell: Shell, key: string, inspect: () => void): void {
  if (shell.opened.has(key)) return;
  shell.opened.add(key);
  try {
    inspect();
  } finally {
    shell.opened.delete(key);
  }
}
