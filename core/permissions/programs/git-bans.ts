import type { Ban } from "../rules/bans.ts";
import { DISCARDING, GIT_BANS, HISTORY, SWITCHING } from "../rules/git.ts";
import type { Arg, Call } from "../shell/model.ts";
import { type Options, readOptions } from "../shell/options.ts";
import { placeOf } from "../shell/paths.ts";

/** Whether the first operand or an option is one of these. */
export function uses(options: Options, words = ""): boolean {
  return options.has(words) || (words !== "" && words.split(" ").includes(options.operands[0]?.text ?? "-"));
}

export function gitBanOf(call: Call, verb: string, args: Arg[]): Ban | undefined {
  const options = readOptions(
    args,
    "-e -s --exclude --source --sort --format --message" + (verb === "stash" ? " -m" : ""),
  );
  const rule = GIT_BANS.get(verb);
  const unless = rule?.unless ?? "";
  // Only the very first word is a verb: `git stash -- list` stashes a file of that name.
  const isVerb = /^\w/.test(args[0]?.text ?? "") && unless.split(" ").includes(args[0]!.text);
  const onlyLooks = isVerb || (options.has(unless) && !options.has("--no-dry-run"));
  if (rule && !onlyLooks) {
    const isWhole = rule.verbs === undefined && rule.options === undefined;
    if (isWhole || uses(options, rule.verbs) || options.has(rule.options ?? "")) return rule.ban;
  }
  return banByOperands(call, verb, args, options);
}

/** The subcommands that take a commit or paths: one file is a question, a commit or a whole folder is denied. */
function banByOperands(call: Call, verb: string, args: Arg[], { operands, has }: Options): Ban | undefined {
  const kindOf = (arg: Arg): string | undefined => call.shell.policy.disk.kindOf(placeOf(arg, call) ?? "");
  const isSweeping = (arg: Arg): boolean =>
    arg.tame === true || /^:|^\.+\/?$|\*|\/$/.test(arg.glob ?? arg.text) || kindOf(arg) === "folder";
  const [first] = operands;
  const dashes = args.findIndex(({ text }) => text === "--");
  const namesOnlyCommit = operands.length === 1 && first && (dashes < 0 ? !kindOf(first) : dashes === args.length - 1);
  switch (verb) {
    case "checkout":
      if (has("-b -B -t -d --orphan --detach --track") || namesOnlyCommit) return SWITCHING;
      return operands.slice(dashes > 0 ? 1 : 0).some(isSweeping) || operands.slice(-1).some(isSweeping)
        ? DISCARDING
        : undefined;
    case "restore":
      return (!has("-S --staged") || has("-W --worktree")) && operands.some(isSweeping) ? DISCARDING : undefined;
    case "rm":
      return has("-f --force") && !has("--cached") && operands.some(({ text }) => /^(\.\/?|:\/|\*)$/.test(text))
        ? DISCARDING
        : undefined;
    case "reset":
      return namesOnlyCommit && first.text !== "HEAD" ? HISTORY : undefined;
    case "symbolic-ref":
      return operands.length > 1 ? SWITCHING : undefined;
  }
  return undefined;
}
