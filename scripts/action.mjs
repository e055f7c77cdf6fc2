// The GitHub Action's script. Inputs arrive in the environment and go on as arguments or on standard input.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";

const ARCHER = join(import.meta.dirname, "../dist/archer.js");
const MODE_FLAGS = { reject: [], smart: ["--smart"], yolo: ["--yolo"] };
/** GitHub drops a job summary above 1 MiB. */
const MAX_SUMMARY_BYTES = 1_000_000;

const input = (name) => process.env[`INPUT_${name}`] ?? "";
const git = (...args) => execFileSync("git", args, { encoding: "utf8", stdio: "pipe" }).trim();
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("INPUT_")));

// The runner would obey a line of an agent's text that looks like a workflow command.
const pause = randomUUID();
console.log(`::stop-commands::${pause}`);
try {
  const flags = flagsOf();
  const base = baseOf(input("BASE"));
  const branch = input("BRANCH") || `archer/${process.env.GITHUB_RUN_ID ?? "run"}-${randomUUID().slice(0, 6)}`;
  git("switch", `--create=${branch}`);
  process.exitCode = await runArcher([...flags, `--base=${base}`]);
  handBack(branch, process.exitCode === 2 ? undefined : runOn(branch));
} catch (error) {
  console.log(error.message);
  setOutputs({ verdict: "not-started" });
  process.exitCode = 2;
} finally {
  console.log(`::${pause}::`);
}

function flagsOf() {
  if (input("PRD") && input("PRD_FILE")) throw new Error("Give prd or prd-file, not both.");
  if (!Object.hasOwn(MODE_FLAGS, input("PERMISSIONS"))) throw new Error("permissions must be reject, smart or yolo.");
  if (!/^(true|false)$/.test(input("STRICT"))) throw new Error("strict must be true or false.");
  const values = {
    "prompt-file": input("PRD") ? "-" : input("PRD_FILE"),
    pipeline: input("PIPELINE"),
    model: input("MODEL"),
    "max-cost": input("MAX_COST"),
  };
  return [
    ...Object.entries(values).flatMap(([flag, value]) => (value ? [`--${flag}=${value}`] : [])),
    ...MODE_FLAGS[input("PERMISSIONS")],
    ...(input("STRICT") === "true" ? ["--strict"] : []),
  ];
}

/** actions/checkout fetches one commit, so a base branch and the history back to it may be missing. */
function baseOf(name) {
  const head = git("rev-parse", "HEAD");
  if (!name) return head;
  const ref = `refs/remotes/origin/${name}`;
  if (spawnSync("git", ["merge-base", ref, head]).status !== 0) {
    const depth = git("rev-parse", "--is-shallow-repository") === "true" ? ["--unshallow"] : [];
    git("fetch", "--no-tags", ...depth, "origin", `+refs/heads/${name}:${ref}`, head);
  }
  return `origin/${name}`;
}

async function runArcher(flags) {
  const archer = spawn(process.execPath, [ARCHER, ...flags], { env, stdio: ["pipe", "inherit", process.stdout] });
  // Archer may refuse its flags before it reads.
  archer.stdin.on("error", () => {}).end(input("PRD"));
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => archer.kill(signal));
  const [code] = await once(archer, "close");
  return code ?? 1;
}

function runOn(branch) {
  const listed = execFileSync(process.execPath, [ARCHER, "runs", "--json"], { env, maxBuffer: Infinity });
  return JSON.parse(listed).find(({ repository }) => repository.branch === branch);
}

function handBack(branch, run) {
  if (!run) return setOutputs({ verdict: "not-started" });
  const folder = resolve(env.ARCHER_HOME || homedir(), ".archer", "runs", run.id);
  const [summary, sarif] = ["SUMMARY.md", "findings.sarif"]
    .map((name) => join(folder, name))
    .map((path) => (existsSync(path) ? path : ""));
  setOutputs({ branch, verdict: run.outcome, summary, sarif, "run-folder": folder });
  if (summary) appendFileSync(env.GITHUB_STEP_SUMMARY, readFileSync(summary).subarray(0, MAX_SUMMARY_BYTES));
}

function setOutputs(outputs) {
  for (const [name, value] of Object.entries(outputs)) appendFileSync(env.GITHUB_OUTPUT, `${name}=${value}\n`);
}
