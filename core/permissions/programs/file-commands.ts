import { dirname } from "node:path";
import { isInside } from "../../system/files.ts";
import { locate, realRoot, writingConcerns } from "../places.ts";
import { WIPING } from "../rules/bans.ts";
import { type Arg, type Call, type Handler, literal } from "../shell/model.ts";
import { readOptions, table } from "../shell/options.ts";
import { checkPaths, isDevice, placeOf } from "../shell/paths.ts";
import { ask, deny, requireKnown } from "../shell/verdicts.ts";

export const FILE_COMMANDS = table<Handler>({
  mkdir: (call) => {
    requireKnown(call);
    checkPaths(call, readOptions(call.args, "-m --mode").operands, writingConcerns);
  },
  "rm rimraf remove-item rd": (call) => {
    const { operands, has } = readOptions(call.args);
    if (call.program !== "rm" || has("-r -R --recursive")) checkWiping(call, operands);
    change(call, operands);
  },
  "touch rmdir unlink mv chmod truncate": (call) => change(call, readOptions(call.args).operands),
  "cp ln": (call) => {
    const { operands, valuesOf } = readOptions(call.args, "-t --target-directory");
    const targets = [...valuesOf("-t --target-directory"), ...operands.slice(-1)].slice(0, 1);
    checkPaths(
      call,
      operands.filter((operand) => !targets.includes(operand)),
    );
    change(call, targets);
  },
  tee: (call) => {
    const files = readOptions(call.args).operands.filter((file) => !isDevice(file));
    for (const file of files) call.shell.written.set(placeOf(file, call) ?? file.text, call.input);
    if (files.length > 0) change(call, files);
    return { output: call.input };
  },
});

function change(call: Call, paths: Arg[]): void {
  // A lock that a crashed git left behind is the one thing in .git that it can be right to delete.
  checkPaths(
    call,
    paths.filter(({ text }) => !/(^|\/)\.git\/index\.lock$/.test(text)),
    writingConcerns,
  );
  ask(call, `${call.program} changes files`);
}

/** Denies a recursive delete of `/`, a folder right under it, the home folder or the repository, or of all in them. */
export function checkWiping(call: Call, targets: Arg[]): void {
  const { policy } = call.shell;
  const vital = [locate(policy.home, policy.root, policy), realRoot(policy)];
  const folders = new Set(targets.map(({ glob, text }) => (glob ?? text).replace(/(^|\/)\.?\*+\/?$/, "$1.")));
  folders.delete("");
  for (const folder of folders) {
    const place = placeOf(literal(folder), call);
    if (place === undefined) continue;
    const isTop = dirname(place) === dirname(dirname(place)) && policy.disk.kindOf(place) === "folder";
    if (isTop || vital.some((kept) => isInside(place, kept))) return deny(call, WIPING);
  }
}
