import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { durationMs } from "../../core/config/index.ts";
import { mergeConfig } from "../../core/config/merge.ts";
import { amendPlan, listPipelines, planModels, resolvePlan, substituteModels } from "../../core/pipeline/index.ts";
import { configFolders, GLOBAL, PROJECT } from "../support/config-folders.ts";

const GPT = "openai/gpt-5.5#xhigh";
const OPUS = "anthropic/claude-opus-4-7";

const configOf = (project = {}, global = {}) => ({
  ...mergeConfig([
    { scope: "global", data: global },
    { scope: "project", data: project },
  ]),
  prompts: new Map(),
});
const planOf = (options = {}, project = {}, global = {}) => resolvePlan(configOf(project, global), options).plan;
const column = (plan, key) => plan.steps.map((step) => step[key]);

describe("built-in pipelines", () => {
  test("default", () => {
    expect(planOf().steps.map((step) => [step.name, step.agent, step.model, step.diff, step.fixRounds])).toEqual([
      ["implementer", "implementer", GPT, false, 0],
      ["human-review", undefined, undefined, undefined, undefined],
      ["patterns", "pattern-auditor", GPT, true, 0],
      ["security", "security-auditor", GPT, true, 0],
      ["design", "design-polisher", OPUS, true, 0],
      ["tests", "test-engineer", GPT, true, 0],
      ["adversarial", "adversarial-reviewer", OPUS, true, 1],
    ]);
    expect(planOf().fixer).toMatchObject({
      agent: "implementer",
      diff: true,
      reports: "previous",
      maxAttempts: 2,
      timeoutMs: 7_200_000,
    });
  });

  test("fast runs its middle at once, and a group of one is no group", () => {
    const plan = planOf({ pipeline: "fast" });
    expect(column(plan, "group")).toEqual([undefined, undefined, 2, 2, 2, 2, undefined]);
    expect(plan.steps.filter(({ when }) => when).map(({ name }) => name)).toEqual(["design"]);
    expect(column(planOf({ pipeline: "fast", only: ["tests"] }), "group")).toEqual([undefined]);
  });

  test("review only reads, and alone needs no PRD", () => {
    const plan = planOf({ pipeline: "review" });
    expect(column(plan, "name")).toEqual(["patterns", "security", "adversarial"]);
    for (const step of plan.steps) expect(step).toMatchObject({ readOnly: true, diff: true, fixRounds: 0, group: 0 });
    expect(plan.fixer.readOnly).toBe(false);
    const listed = listPipelines(configOf({ defaults: { pipeline: "quick" } }));
    expect(listed.map(({ name, needsPrd }) => `${name} ${needsPrd}`)).toEqual([
      "quick true",
      "default true",
      "fast true",
      "review false",
    ]);
  });
});

test("both files and the flags make one plan, which tells where each part came from", async () => {
  const box = configFolders({
    [GLOBAL]: `
defaults: { model: g/model, maxAttempts: 4, timeout: 1h30m, fallbackModels: [g/spare, p/step] }
agents: { security: { model: g/agent, temperature: 1 } }
permissions: { deny: [a] }
attachments: [g.md]
worktree: { copy: [.env] }
checks: [global check]`,
    [PROJECT]: `
defaults: { pipeline: api, appRunCommand: pnpm dev }
agents:
  security-auditor: { readOnly: true }
  docs: { model: p/agent }
pipelines:
  api:
    steps:
      - { agent: implementer, model: p/step, timeout: 90s }
      - human-review
      - security
      - { agent: docs, name: manual, reports: [implementer], diff: false, maxAttempts: 1 }
      - human-review
permissions: { deny: [b] }
attachments: [p.md]
worktree: { setup: npm ci }
checks: [npm test]`,
    "home/.archer/agents/docs.md": "global docs",
    "repo/.archer/agents/docs.md": "project docs",
    "home/.archer/agents/security.md": "\ufeffmine\r\n",
    "home/.archer/agents/tests.md": "not in this run",
  });
  const { plan, origins, modelOrigins, customPrompts } = resolvePlan(await box.load(), {
    files: ["f.md"],
    base: "dev",
  });
  expect(plan.steps).toMatchObject([
    { name: "implementer", model: "p/step", fallbackModels: ["g/spare"], timeoutMs: 90_000, maxAttempts: 4 },
    { kind: "gate", name: "human-review" },
    { name: "security", model: "g/model", readOnly: true, temperature: undefined, timeoutMs: 5_400_000 },
    { name: "manual", agent: "docs", model: "p/agent", reports: ["implementer"], diff: false, maxAttempts: 1 },
    { kind: "gate", name: "human-review-2" },
  ]);
  expect(plan.fixer.model).toBe("p/step");
  expect(plan.settings).toMatchObject({
    baseRef: "dev",
    judgeModel: "p/step",
    permissions: { deny: ["a", "b"] },
    attachments: [{ origin: "global" }, { origin: "project" }, { value: "f.md", origin: "flag" }],
    checks: [{ value: "npm test", origin: "project" }],
    worktree: { copy: [".env"], setup: "npm ci" },
    projectCommands: [{ purpose: "app" }, { purpose: "check" }, { purpose: "setup" }],
  });
  expect(customPrompts).toEqual({ docs: "project docs", "security-auditor": "mine\n" });
  expect(modelOrigins.security).toBe("defaults.model, global config");
  expect(origins).toContainEqual({ setting: "maxAttempts", value: "4", origin: "global" });
  expect(origins).toContainEqual({ setting: "baseRef", value: "dev", origin: "flag" });
});

test("a step's model is the first of flag, step, agent, project default, global default and preferred model", () => {
  const maybe = (model) => fc.constantFrom(model, undefined);
  const only = (model) => (model ? { model } : {});
  fc.assert(
    fc.property(fc.tuple(...["a/flag", "a/step", "a/agent", "a/project", "a/global"].map(maybe)), (models) => {
      const [flag, step, agent, project, global] = models.map(only);
      const data = {
        defaults: project,
        agents: { design: agent },
        pipelines: { default: { steps: [{ agent: "design", ...step }] } },
      };
      expect(column(planOf(flag, data, { defaults: global }), "model")).toEqual([models.find(Boolean) ?? OPUS]);
    }),
  );
});

test("--only and --skip take steps out and change nothing about those that stay", () => {
  const whole = planOf();
  const some = fc.shuffledSubarray(column(whole, "name"));
  fc.assert(
    fc.property(some, some, fc.boolean(), (only, skip, humanReview) => {
      const kept = whole.steps.filter(
        ({ name, kind }) => only.includes(name) && !skip.includes(name) && (humanReview || kind !== "gate"),
      );
      const resolve = () => planOf({ only, skip, humanReview }).steps;
      if (kept.length > 0) expect(resolve()).toEqual(kept);
      else expect(resolve).toThrow("No step");
    }),
  );
});

test.each([
  [{ pipeline: "fsat" }, 'Did you mean "fast"?'],
  [{ pipeline: "constructor" }, "There is no pipeline"],
  [{ only: ["test"] }, 'Did you mean "tests"?'],
  [{ skip: ["security-auditor"] }, 'Did you mean "security"?'],
  [{ model: "gpt" }, "--model must be provider/model"],
  [{ maxAttempts: 0 }, "--max-attempts"],
  [{ maxCost: Number.NaN }, "--max-cost"],
])("%j is a usage error", (options, message) => {
  const problem = expect.objectContaining({ code: "usage", message: expect.stringContaining(message) });
  expect(() => planOf(options)).toThrow(expect.objectContaining({ problem }));
});

test("flags turn the project's commands off or replace them", () => {
  const project = { defaults: { appRunCommand: "dev", interactiveModel: "a/b#low" }, checks: ["test"] };
  expect(planOf({ checks: false, appRun: false, interactiveVariant: "high" }, project).settings).toMatchObject({
    checks: [],
    appRunCommand: undefined,
    projectCommands: [],
    interactiveModel: "a/b#high",
  });
  expect(planOf({ appRunCommand: "mine" }, project).settings.projectCommands).toEqual([
    { purpose: "check", command: "test" },
  ]);
  expect(planOf().settings.checks).toBeUndefined();
});

test("a resume keeps the steps, and moves the whole run off a dead provider", () => {
  const plan = planOf({ acceptSecrets: ["a"], strict: true });
  expect(amendPlan(plan, {})).toEqual(plan);
  const amended = amendPlan(plan, { model: "x/y", only: ["tests"], acceptSecrets: ["b"], verify: false, maxCost: 5 });
  expect(column(amended, "name")).toEqual(column(plan, "name"));
  expect(planModels(amended, "smart")).toEqual(["x/y"]);
  expect(amended.settings).toMatchObject({ acceptSecrets: ["a", "b"], strict: true, verify: false, maxCost: 5 });
  expect(amendPlan(planOf({ smartModel: "a/judge" }), { model: "x/y" }).settings.judgeModel).toBe("a/judge");
});

test("the models of a plan are those that it may use, and a substitute replaces only the missing ones", () => {
  const project = {
    defaults: { autoAcceptJudgeModel: "a/judge", interactiveModel: "a/hand", fallbackModels: ["a/spare"] },
  };
  expect(planModels(planOf({ only: ["design"] }, project), "off")).toEqual([OPUS, "a/spare"]);
  expect(planModels(planOf({ only: ["adversarial"] }), "off")).toEqual([OPUS, GPT]);
  const substituted = substituteModels(planOf({}, project), [GPT, "a/spare", "a/hand"], "x/y");
  expect(planModels(substituted, "smart")).toEqual(["x/y", OPUS, "a/judge"]);
});

test("a duration is numbers with units, from seconds to weeks", () => {
  expect(["90s", "1h 30m", "1.5d", "2w"].map(durationMs)).toEqual([90_000, 5_400_000, 129_600_000, 1_209_600_000]);
  expect(["", "90", "-1h", "1y", "5ms"].map(durationMs)).toEqual([NaN, NaN, NaN, NaN, NaN]);
});

test("an agent's own prompt and temperature are among the settings, with their origins", async () => {
  const prompt = "repo/.archer/agents/tests.md";
  const box = configFolders({ [GLOBAL]: "agents: { tests: { temperature: 0 } }", [prompt]: "Test well." });
  const { origins } = resolvePlan(await box.load(), {});
  expect(origins.filter(({ setting }) => setting.includes("'s"))).toEqual([
    { setting: "test-engineer's prompt", value: box.path(prompt), origin: "project" },
    { setting: "test-engineer's temperature", value: "0", origin: "global" },
  ]);
});
