import { isAbsolute, join, relative } from "node:path";
import { withDriveLetter } from "../../system/files.ts";
import { hasSecretName } from "../../system/secret-names.ts";
import { type Concern, doubt } from "../concerns.ts";
import { listingDoubts, locate, readingDoubts } from "../places.ts";
import type { Policy } from "../policy.ts";
import { type Arg, type Call, literal, type Scope, spelled, type Stream } from "./model.ts";
import { allowances } from "./verdicts.ts";

export type PathCheck = (path: string, cwd: string, policy: Policy) => Concern[];

const DEVICE = /^\/dev\/(null|stdin|stdout|stderr|zero|u?random|fd\/\d+)$/;
const NOT_SEARCHED = new Set([".git", "node_modules", ".venv", "venv"]);
const MOST_SEARCHED = 200_000;

export function isDevice({ text, known }: Arg): boolean {
  return known && DEVICE.test(text);
}

/** Where an argument leads, if that can be told. For one that is not known, it is a guess. */
export function placeOf({ text }: Arg, { world, shell }: Scope): string | undefined {
  if (world.cwd === undefined && !isAbsolute(text)) return undefined;
  return locate(withDriveLetter(text), world.cwd ?? shell.policy.root, shell.policy);
}

export function pathConcerns(arg: Arg, check: PathCheck, { world, shell }: Scope): Concern[] {
  if (isDevice(arg) || arg.tame || !arg.known) return [];
  if (world.cwd !== undefined || isAbsolute(arg.text)) {
    return check(withDriveLetter(arg.text), world.cwd ?? shell.policy.root, shell.policy);
  }
  return [doubt(`the folder that ${arg.text} is in cannot be known`, `read: ${arg.text} in an unknown folder`)];
}

/** An `allow` pattern vouches for a program, not for what it is pointed at, unless it spells that path out. */
export function checkPaths(call: Call, paths: Arg[], check: PathCheck = readingDoubts): void {
  const spelledOut = allowances(call).flatMap((pattern) => pattern.split(/[ =]/));
  for (const path of paths) {
    const isVouched = spelledOut.includes(spelled([path])) && /[^*?]/.test(spelled([path]));
    const concerns = pathConcerns(path, check, call);
    call.shell.report(...concerns.filter(({ effect }) => effect === "deny" || !isVouched));
  }
}

export function checkFolder(call: Call): void {
  checkPaths(call, [literal(".")], listingDoubts);
}

/** For programs whose arguments may be paths or anything else, such as `/api/users` or `process.env`. */
export function checkPossiblePaths(call: Call, args = call.args): void {
  const { disk } = call.shell.policy;
  const candidates = args.map((arg) => ({ ...arg, text: arg.text.replace(/^[-\w.:/]+=@?|^-\w(?=[/.])|^@/, "") }));
  const exists = (path: Arg): boolean => disk.kindOf(placeOf(path, call) ?? "") !== undefined;
  const paths = candidates.filter(({ text }) => {
    const top = /^\/[^/]*/.exec(text)?.[0];
    return top === undefined ? !text.startsWith("-") : top !== "/" && text !== "" && exists(literal(top));
  });
  checkPaths(call, paths.filter(exists));
  checkPaths(
    call,
    paths.filter((path) => !exists(path)),
    listingDoubts,
  );
}

/** What the line wrote there, else what is on disk. */
export function contentOf(file: Arg, scope: Scope): Stream {
  const { written, policy } = scope.shell;
  if (file.text === "-" || file.text === "/dev/stdin") return scope.input;
  const place = isDevice(file) ? file.text : placeOf(file, scope);
  if (place === undefined) return {};
  return written.get(place) ?? { guess: isDevice(file) ? undefined : () => policy.disk.text(place) };
}

/** The files with a secret's name under a folder, spelled from it. Installed packages are left out. */
export function secretsUnder(folder: Arg, scope: Scope): Arg[] {
  const start = folder.known ? placeOf(folder, scope) : undefined;
  const { policy } = scope.shell;
  if (start === undefined || listingDoubts(start, start, policy).length > 0) return [];
  const found: Arg[] = [];
  const folders = [start];
  let seen = 0;
  for (const current of folders) {
    for (const { name, isFolder } of seen < MOST_SEARCHED ? policy.disk.list(current) : []) {
      seen++;
      if (isFolder && !NOT_SEARCHED.has(name)) folders.push(join(current, name));
      else if (!isFolder && hasSecretName(name)) found.push(literal(join(folder.text, relative(start, current), name)));
    }
  }
  return found;
}
