import * as z from "zod";
import type { Project } from "./project.ts";
import { hasSideEffects, reachedFrom } from "./side-effects.ts";

/** One script of each row runs: the first that is fit to. */
const KINDS = [
  ["typecheck", "type-check", "check-types", "check:types", "test:types"],
  ["lint", "lint:check", "lint:ci"],
  ["format:check", "fmt:check"],
  ["test", "test:ci", "test:run", "test:unit"],
  ["check", "validate"],
];
const LOCKFILES = { pnpm: ["pnpm-lock.yaml"], yarn: ["yarn.lock"], bun: ["bun.lock", "bun.lockb"] };
/** As `npm init` writes it: it only prints and exits. */
const PLACEHOLDER = /^\s*(echo\b[^&;|]*((&&|;)\s*exit \d)?|exit \d|true)?\s*$/;

const manifest = z.object({
  packageManager: z.string().catch(""),
  scripts: z.record(z.string(), z.string().catch("")).catch({}),
});

export async function nodeChecks(project: Project): Promise<string[]> {
  if (!project.has("package.json")) return [];
  const read = await project
    .read("package.json")
    .then((text) => manifest.parse(JSON.parse(text)))
    .catch(() => undefined);
  const manager = read && managerOf(project, read.packageManager);
  if (!read || !manager) return [];

  const scripts = new Map(Object.entries(read.scripts));
  const reach = (name: string): string[] => reachedFrom(name, (caller) => callsOf(caller, scripts));
  const isFit = (name: string): boolean =>
    !PLACEHOLDER.test(scripts.get(name) ?? "") && !reach(name).some((part) => hasSideEffects(scripts.get(part)!));
  const chosen = KINDS.flatMap((names) => names.find(isFit) ?? []);
  // A `check` that only gathers the others would run them twice.
  const gathers = (name: string): boolean =>
    KINDS.at(-1)!.includes(name) && chosen.some((other) => other !== name && reach(name).includes(other));
  return chosen.filter((name) => !gathers(name)).map((name) => commandOf(manager, name, scripts.get(name)!));
}

function commandOf(manager: string, name: string, script: string): string {
  const command = name === "test" && manager !== "bun" ? `${manager} test` : `${manager} run ${name}`;
  // Angular's runner watches unless it is told not to, whatever `CI` says.
  const watches = /\bng test\b[^;&|]*$/.test(script) && !script.includes("watch");
  return watches ? `${command}${manager === "npm" ? " --" : ""} --watch=false` : command;
}

/** npm can run the scripts of a project whose own manager is not installed. */
function managerOf(project: Project, declared: string): string | undefined {
  const named = /^(npm|pnpm|yarn|bun)@/.exec(declared)?.[1];
  const locked = Object.entries(LOCKFILES).find(([, files]) =>
    [project, project.top].some((place) => place?.has(...files)),
  )?.[0];
  return [named ?? locked ?? "npm", "npm"].find((name) => project.hasTool(name));
}

function callsOf(name: string, scripts: ReadonlyMap<string, string>): string[] {
  const words = (scripts.get(name) ?? "")
    .split(/[;&|]/)
    .filter((command) => /\b(npm|pnpm|yarn|bun|run-[sp]|--run|concurrently)\b|node --run/.test(command))
    .flatMap((command) => command.replaceAll(/\b(npm|pnpm|yarn):/g, "").split(/[\s"']+/));
  const isCalled = (other: string): boolean =>
    words.some((word) => word === other || (word.includes(":*") && other.startsWith(word.split("*")[0]!)));
  return [...scripts.keys()].filter((other) => other === `pre${name}` || other === `post${name}` || isCalled(other));
}
