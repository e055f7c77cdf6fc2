import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { execa } from "execa";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { createSandbox } from "../support/sandbox.ts";
import { report, write } from "../support/scenes.ts";

const action = parse(readFileSync("action.yml", "utf8"));

/** A clone as actions/checkout leaves it, and the action's own steps as a runner would run them. */
async function checkout(script) {
  const box = await createSandbox({ scripts: { agent: script }, files: { "prds/a b.md": "# From a file\n" } });
  box.write("earlier.txt", "Already on the branch\n");
  box.git("add", "-A");
  box.git("commit", "-qm", "Earlier work");
  const cwd = join(box.root, "checkout");
  const git = (...args) => box.git("-C", cwd, ...args);
  box.git("init", "-q", cwd);
  git("remote", "add", "origin", pathToFileURL(box.repo).href);
  git("fetch", "--depth=1", "origin", "feature");
  git("checkout", "--detach", "FETCH_HEAD");
  box.write(join(box.home, ".gitconfig"), "");
  box.write(join(box.home, ".archer/config.yaml"), "pipelines: { one: { steps: [{ agent: tests, diff: true }] } }");

  async function run(given) {
    const inputs = { pipeline: "one", model: "scripted/agent", ...given };
    const filled = (text) =>
      text.replace(/\$\{\{ inputs\.([\w-]+) \}\}/, (_, name) => inputs[name] ?? action.inputs[name].default ?? "");
    const files = { GITHUB_OUTPUT: join(box.root, "output"), GITHUB_STEP_SUMMARY: join(box.root, "summary") };
    for (const file of Object.values(files)) box.write(file, "");
    let result;
    for (const step of action.runs.steps) {
      expect(step.run).not.toContain("${{");
      const own = Object.fromEntries(Object.entries(step.env ?? {}).map(([name, value]) => [name, filled(value)]));
      const env = { ...box.env, ...files, ...own, GITHUB_ACTION_PATH: process.cwd() };
      result = await execa("bash", ["-eo", "pipefail", "-c", step.run], { cwd, env, extendEnv: false, reject: false });
      if (result.failed) break;
    }
    const pairs = [...box.read(files.GITHUB_OUTPUT).matchAll(/^(.*?)=(.*)$/gm)].map((match) => match.slice(1));
    const { exitCode, stdout } = result;
    return { exitCode, stdout, outputs: Object.fromEntries(pairs), jobSummary: box.read(files.GITHUB_STEP_SUMMARY) };
  }
  return { box, cwd, git, run };
}

test("takes the PRD as data, and hands back branch, summary and SARIF also when the run needs attention", async () => {
  const findings = [{ id: "F1", severity: "high", title: "Too slow", file: "a.txt" }];
  const { box, cwd, git, run } = await checkout([write("a.txt"), report("Add a", { findings })]);
  const prd = "--help \"$(touch ran)\" `touch ran` 'x'\n::error::second line";
  const { exitCode, stdout, outputs, jobSummary } = await run({ prd, base: "main" });

  expect(exitCode, stdout).toBe(3);
  expect(box.model.requests[0].text).toContain(prd);
  expect(box.model.requests[0].text).toContain("+Already on the branch");
  expect(existsSync(join(cwd, "ran"))).toBe(false);
  expect(stdout).toMatch(/^::stop-commands::(\S+)\n.*\n::\1::$/s);
  expect(Object.keys(outputs)).toEqual(Object.keys(action.outputs));
  expect(outputs.verdict).toBe("needs-attention");
  expect(git("log", "-2", "--format=%s", outputs.branch)).toBe("archer(tests): Add a\nEarlier work");
  expect(jobSummary).toBe(box.read(outputs.summary));
  expect(JSON.parse(box.read(outputs.sarif)).runs[0].results).toMatchObject([{ message: { text: "Too slow" } }]);
  expect(box.git("branch", "--list", "archer/*")).toBe("");
});

test("runs a PRD file without any history, and refuses bad inputs before a model is paid", async () => {
  const { box, run } = await checkout([{ text: "# Nothing to do" }]);
  for (const inputs of [
    { prd: "Do it", permissions: "all" },
    { prd: "Do it", base: "nowhere" },
    { "prd-file": "no.md" },
  ]) {
    expect(await run(inputs)).toMatchObject({ exitCode: 2, outputs: { verdict: "not-started" } });
  }
  expect(box.model.requests).toEqual([]);

  const result = await run({ "prd-file": "prds/a b.md", branch: "mine" });
  expect(result, result.stdout).toMatchObject({ exitCode: 0, outputs: { branch: "mine", verdict: "unverified" } });
  expect(result.jobSummary).toContain("From a file");
});
