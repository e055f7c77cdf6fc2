import { RUNTIMES, SELF_DESCRIPTION, type Tool, TOOLS } from "../rules/toolchains.ts";
import type { Call } from "../shell/model.ts";
import { readOptions, textsOf } from "../shell/options.ts";
import { checkPossiblePaths } from "../shell/paths.ts";
import { ask, askAboutLaunch, askUnfamiliar, findDenials, requireKnown } from "../shell/verdicts.ts";
import { beginsWith } from "./bans.ts";

/** The last stop of a command: it is a routine use of a known tool, or it is asked. */
export function runTool(call: Call): void {
  const { program, args } = call;
  const tool = TOOLS.get(program);
  checkPossiblePaths(call);
  const describesItself = args.length === 1 && SELF_DESCRIPTION.test(args[0]?.text ?? "");
  if (describesItself && (tool || RUNTIMES.split(" ").includes(program))) return void requireKnown(call);
  const launching = args.find(({ text }) => tool?.launches?.test(text));
  if (launching) askAboutLaunch(call, `${program} ${launching.text} may run any command`);
  if (!tool || !isRoutine(call, tool)) {
    findWrappedGit(call);
    return launching ? undefined : askUnfamiliar(call);
  }
  const risky = args.find(({ text }) => tool.risky?.test(text));
  if (risky) ask(call, `${program} ${risky.text} does more than check or build`);
  requireKnown(call);
}

function isRoutine({ args }: Call, { does, tasks, bare, valued }: Tool): boolean {
  if (!does && !tasks) return true;
  const operands = textsOf(readOptions(args, valued).operands).filter((word) => !/^\+|^\w+=|^\d+$/.test(word));
  if (operands.length === 0) return bare ?? false;
  return tasks ? operands.every((task) => tasks.test(task)) : beginsWith(operands, does ?? "");
}

/** Any unknown program may be a wrapper, and git is what it would hurt most to miss. */
function findWrappedGit({ program, args, world, shell }: Call): void {
  const start = args.findIndex(({ text }) => text === "git");
  if (start < 0 || /^(man|info|help|tldr|apropos|whatis)$/.test(program)) return;
  findDenials(shell, () => shell.command(args.slice(start), world, {}));
}
