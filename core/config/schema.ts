import * as z from "zod/mini";
import { DEFAULT_ATTEMPTS, DEFAULT_CHECK_TIMEOUT, DEFAULT_PIPELINE, DEFAULT_TIMEOUT } from "../pipeline/built-ins.ts";
import { DURATION, durationMs, LONGEST_DURATION_MS } from "../pipeline/duration.ts";
import { parseModel } from "../protocol/index.ts";
import { isSafeName, SAFE_NAME } from "./names.ts";

/** What the errors, completions, hovers, screens, JSON Schema and reference page say about a key or a value. */
export interface Note {
  description?: string;
  /** What holds when the key is left out. */
  otherwise?: string;
  /** Ends the sentence "It must be …". */
  expects?: string;
  /** What the value is the name of. */
  names?: "model" | "agent" | "step" | "pipeline";
}

export const notes = z.registry<Note>();

function noted<T extends z.ZodMiniType>(schema: T, note: Note): T {
  notes.add(schema, note);
  return schema;
}

function key<T extends z.ZodMiniType>(schema: T, description: string, otherwise?: string): z.ZodMiniOptional<T> {
  return noted(z.optional(schema), { description, otherwise });
}

const text = (note: Note): z.ZodMiniString => noted(z.string().check(z.regex(/\S/)), note);
const wholeNumber = (least: number): z.ZodMiniNumber =>
  noted(z.int().check(z.gte(least)), { expects: `a whole number from ${least} up` });

const command = text({ expects: "a command" });
const glob = text({ expects: "a glob" });
const pattern = text({ expects: "a command pattern" });
const name = noted(z.string().check(z.refine(isSafeName)), { expects: SAFE_NAME });
const model = noted(z.string().check(z.refine((value) => parseModel(value) !== undefined)), {
  expects: "a model, as provider/model or provider/model#variant",
  names: "model",
});
const isTimeout = (value: string): boolean => durationMs(value) > 0 && durationMs(value) <= LONGEST_DURATION_MS;
const duration = noted(z.string().check(z.regex(DURATION), z.refine(isTimeout)), {
  expects: "a duration such as 90s, 20m or 2h (at most 500h)",
});

const FALLBACKS = "Models that take over in turn when the model fails for good or asks to wait over a minute.";
const ATTEMPTS = "How many attempts a step gets. Each goes on from the tree as it stands.";
const TIMEOUT = "The longest that one attempt may take. Time spent waiting for you does not count.";

const defaults = z.strictObject({
  model: key(
    model,
    "The model of every step for which neither step nor agent names one.",
    "each agent's preferred model",
  ),
  fallbackModels: key(z.array(model), FALLBACKS),
  maxAttempts: key(wholeNumber(1), ATTEMPTS, String(DEFAULT_ATTEMPTS)),
  timeout: key(duration, TIMEOUT, DEFAULT_TIMEOUT),
  checkTimeout: key(
    duration,
    "The longest that one check, or the pre-commit hook, may take.",
    `${DEFAULT_CHECK_TIMEOUT}, or defaults.timeout if that is less`,
  ),
  maxCost: key(
    noted(z.number().check(z.positive()), { expects: "a number of dollars above 0" }),
    "Stops the run at the first model turn past this cost. The run can be resumed.",
    "no limit",
  ),
  baseRef: key(text({ expects: "a git ref" }), "What the change is compared with.", "the repository's trunk"),
  pipeline: key(
    text({ expects: "a pipeline's name", names: "pipeline" }),
    "The pipeline that runs when none is named.",
    DEFAULT_PIPELINE,
  ),
  appRunCommand: key(command, "Starts the app at a human-review gate, after 10 s without an answer."),
  emulator: key(text({ expects: "an emulator's id" }), "The Flutter emulator to launch before the app."),
  interactiveModel: key(model, "The model for taking over in OpenCode at a gate.", "the reviewed step's model"),
  autoAcceptJudgeModel: key(model, "The model that judges commands in smart mode.", "the first step's model"),
});

const agent = z.strictObject({
  description: key(z.string(), "What the agent is for. It is shown to you and not sent to the model."),
  model: key(model, "The model of this agent's steps, unless a step names its own.", "defaults.model"),
  fallbackModels: key(z.array(model), FALLBACKS, "defaults.fallbackModels"),
  temperature: key(
    noted(z.number().check(z.gte(0), z.lte(2)), { expects: "a number from 0 to 2" }),
    "The sampling temperature. Lower is steadier.",
    "the model's own",
  ),
  readOnly: key(z.boolean(), "Offers the agent no tool that writes, runs a shell or starts a subagent.", "false"),
});

const agentName = text({
  description: "The agent that does the step, or `human-review` for a gate.",
  expects: "an agent's name",
  names: "agent",
});

const agentStep = z.strictObject({
  agent: agentName,
  name: key(name, "Names the step's commit and report, and the step in `--only` and `--skip`.", "the agent as written"),
  model: key(model, "The model of this step. Only `--model` beats it.", "the agent's model"),
  fallbackModels: key(z.array(model), FALLBACKS, "the agent's fallbackModels"),
  maxAttempts: key(wholeNumber(1), ATTEMPTS, "defaults.maxAttempts"),
  timeout: key(duration, TIMEOUT, "defaults.timeout"),
  reports: key(
    z.union([z.enum(["previous", "all", "none"]), z.array(text({ expects: "a step's name", names: "step" }))]),
    "The earlier reports that the step gets. `previous` is that of the nearest agent step or group, with a gate's notes since.",
    "previous",
  ),
  diff: key(z.boolean(), "Whether the step gets the whole change so far.", "true, but false for the first step"),
  fixRounds: key(
    wholeNumber(0),
    "How often open critical or high findings and unmet criteria go to the implementer, before this step reviews again.",
    "0, but 1 for adversarial",
  ),
  when: key(
    z.strictObject({
      changed: noted(z.array(glob).check(z.minLength(1)), {
        description: "Globs from the repository's root. The step runs only if the change so far touches one.",
      }),
    }),
    "Skips the step unless the condition holds.",
  ),
});

const group = z.strictObject({
  parallel: noted(z.array(z.union([agentName, agentStep])).check(z.minLength(1)), {
    description: "Steps that run at once, each in its own worktree. Their commits are applied in the order listed.",
  }),
});

const step = z.union([agentName, agentStep, group]);

const pipeline = z.strictObject({
  description: key(z.string(), "What the pipeline is for. It is shown where you pick one."),
  steps: noted(z.array(step).check(z.minLength(1)), {
    description: "The steps in order, at most 100: an agent's name, `human-review`, a step with settings, or a group.",
  }),
});

export const configSchema = z.strictObject({
  version: key(z.literal(1), "The version of this file's format.", "1"),
  defaults: key(defaults, "Settings for every run. The project's file overrides the global one key by key."),
  agents: key(
    z.record(z.string(), agent),
    "New agents, and new settings for built-in ones, by name. A new agent needs its prompt in `.archer/agents/<name>.md`.",
  ),
  pipelines: key(z.record(z.string(), pipeline), "Pipelines by name. One with a built-in's name replaces it."),
  checks: key(
    z.array(command),
    "Commands that Archer runs at the start and after each step that changed something. `[]` turns checks off.",
    "the repository's own test, lint and type-check commands",
  ),
  permissions: key(
    z.strictObject({
      allow: key(z.array(pattern), "Shell commands that run without a question. `*` stands for any text."),
      deny: key(z.array(pattern), "Shell commands that never run, in any mode. Deny wins over allow."),
    }),
    "Additions to the built-in rules for shell commands. The lists of both files are joined.",
  ),
  attachments: key(
    z.array(text({ expects: "a path" })),
    "Files and folders that every step gets, from the repository's root. The lists of both files are joined.",
  ),
  worktree: key(
    z.strictObject({
      copy: key(z.array(glob), "Files that git does not track, such as `.env`, to copy into each worktree."),
      setup: key(command, "Runs once in each new worktree. It may install packages."),
    }),
    "Prepares the worktrees of `--worktree` runs and parallel groups.",
    "installed dependencies are brought along",
  ),
});

export type ConfigData = z.infer<typeof configSchema>;
export type AgentEntry = z.infer<typeof agent>;
export type PipelineEntry = z.infer<typeof pipeline>;
export type StepEntry = z.infer<typeof step>;
export type AgentStepEntry = z.infer<typeof agentStep>;
