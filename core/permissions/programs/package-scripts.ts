import { dirname, join } from "node:path";
import type { Disk } from "../disk.ts";
import { matchesPattern } from "../patterns.ts";
import { realRoot } from "../places.ts";
import { ROUTINE_SCRIPT, SIDE_EFFECT } from "../rules/toolchains.ts";
import { expandGlob } from "../shell/globs.ts";
import { type Arg, type Call, literal } from "../shell/model.ts";
import { readOptions, textsOf } from "../shell/options.ts";
import { checkPossiblePaths } from "../shell/paths.ts";
import { ask, findDenials, once, requireKnown } from "../shell/verdicts.ts";
import { childWorld } from "./shells.ts";

export interface Package {
  folder: string;
  name: unknown;
  scripts: Map<string, unknown>;
  workspaces: unknown[];
}

/** The nearest package or, with `selectors`, the workspace's packages that they may mean. */
export function packagesFor({ world, shell: { policy } }: Call, selectors?: string[]): Package[] {
  const root = realRoot(policy);
  const above: Package[] = [];
  for (let folder = world.cwd ?? root; ; folder = dirname(folder)) {
    above.push(...readPackage(folder, policy.disk));
    if (folder === root || folder === dirname(folder)) break;
  }
  if (!selectors) return above.slice(0, 1);
  const members = above.flatMap((owner) => membersOf(owner, policy.disk));
  const named = selectors.map((selector) =>
    members.filter(({ name, folder }) => name === selector || folder === join(world.cwd ?? root, selector)),
  );
  return named.length > 0 && named.every(({ length }) => length > 0) ? named.flat() : members;
}

function readPackage(folder: string, disk: Disk): Package[] {
  try {
    const { name, scripts, workspaces } = JSON.parse(disk.text(join(folder, "package.json")) ?? "");
    return [
      {
        folder,
        name,
        scripts: new Map(Object.entries(scripts ?? {})),
        workspaces: [workspaces?.packages ?? workspaces].flat(),
      },
    ];
  } catch {
    return [];
  }
}

function membersOf({ folder, workspaces }: Package, disk: Disk): Package[] {
  const pnpmList = disk.text(join(folder, "pnpm-workspace.yaml"))?.match(/(?<=^ *- +["']?)[\w.*][\w./*-]*/gm) ?? [];
  return [...workspaces, ...pnpmList]
    .filter((pattern) => typeof pattern === "string")
    .flatMap((pattern) => (pattern.includes("**") ? [pattern, pattern.replace("**", "*/*")] : pattern))
    .flatMap((pattern) => expandGlob(pattern, folder, disk) ?? [])
    .flatMap((path) => readPackage(join(folder, path), disk));
}

/** A script is allowed by its name, and denied by what it runs. */
export function runPackageScript(call: Call, [script, ...args]: Arg[], packages: Package[]): void {
  if (!script) return;
  const isRoutine = script.known && ROUTINE_SCRIPT.test(script.text) && !SIDE_EFFECT.test(script.text);
  const owners = packages.filter(({ scripts }) => scripts.has(script.text));
  const stem = call.args.includes(script) ? call.args.indexOf(script) + 1 : undefined;
  if (!isRoutine) ask(call, `${script.source ?? script.text} is not a test, lint or build script`, stem);
  else if (owners.length === 0 && script.text !== "test") ask(call, `package.json has no script ${script.text}`, stem);
  requireKnown(call, args);
  checkPossiblePaths(call, args);
  for (const owner of owners) {
    for (const prefix of ["pre", "", "post"]) {
      checkBody(call, owner, prefix + script.text, prefix ? [] : args.filter(({ text }) => text !== "--"), isRoutine);
    }
  }
}

/** `run-s "lint:*"` runs each script that the pattern matches. */
export function runScriptsLike(call: Call): void {
  const packages = packagesFor(call);
  const names = packages.flatMap(({ scripts }) => [...scripts.keys()]);
  for (const script of readOptions(call.args).operands) {
    const matches = script.known ? names.filter((name) => matchesPattern(script.text, name)).map(literal) : [];
    for (const match of matches.length > 0 ? matches : [script]) runPackageScript(call, [match], packages);
  }
}

/** For `turbo run build` or `nx run api:build`: any word may be a script, of any package of the workspace. */
export function findWorkspaceScripts(call: Call): void {
  const { operands, valuesOf } = readOptions(call.args, "-F --filter --scope");
  const packages = packagesFor(call, textsOf(valuesOf("-F --filter --scope")));
  for (const name of new Set(textsOf(operands).flatMap((word) => [word, word.replace(/^[^:#]*[:#]/, "")]))) {
    findDenials(call.shell, () => runPackageScript(call, [literal(name)], packages));
  }
}

function checkBody(
  { world, shell }: Call,
  { folder, scripts }: Package,
  name: string,
  args: Arg[],
  isRoutine: boolean,
): void {
  const body = scripts.get(name);
  if (typeof body !== "string") return;
  const inner = childWorld({ ...world, cwd: folder }, [literal("sh"), ...args]);
  const inspect = (): unknown => shell.script(args.length > 0 ? `${body} "$@"` : body, inner, {});
  // How the repository's own checks get their dependencies is its own business.
  const options = { where: `in the script ${name}`, mayInstall: isRoutine };
  once(shell, `${folder}#${name}`, () => findDenials(shell, inspect, options));
}
