import { BUILT_IN_PIPELINES, DEFAULT_ATTEMPTS, DEFAULT_MODEL, DEFAULT_PIPELINE } from "../../pipeline/built-ins.ts";
import type { Scope } from "../files.ts";
import { block } from "./source.ts";

const HEADINGS: Record<Scope, string> = {
  global: "Your Archer settings for every repository. A repository's .archer/config.yaml beats them.",
  project: "Archer's settings for this repository. They beat ~/.archer/config.yaml, and flags beat both.",
};

/** Sets nothing but the default pipeline, as it is built in. */
export function starterConfig(scope: Scope): string {
  return `# ${HEADINGS[scope]}
# Every key is optional. \`archer --dry-run\` shows what a run would use.
version: 1

defaults:
  # model: ${DEFAULT_MODEL}
  # maxAttempts: ${DEFAULT_ATTEMPTS}
  # maxCost: 10

# A new agent needs its prompt in .archer/agents/<name>.md.
agents:
  # security: { temperature: 0.1 }

# A pipeline here replaces ${scope === "project" ? "a global or" : "a"} built-in one of the same name.
pipelines:
${block("", { [DEFAULT_PIPELINE]: BUILT_IN_PIPELINES[DEFAULT_PIPELINE] }, 2)}
# Without this list, Archer finds the repository's own checks.
# checks: [npm test]

# permissions:
#   allow: ["supabase gen types*"]
#   deny: ["stripe *"]

# attachments: [docs/architecture.md]
`;
}

export function starterPrompt(agent: string): string {
  return `# ${agent}

You are one step in a chain of coding agents. You get the feature description and the change so far.

## Look at first

- The change so far, and the code around it.

## Out of scope

- Code that the change does not touch.

## Change nothing when

- You find nothing that matters to the feature's users.

## Your report

- What you looked at, what you found, and what you changed.
`;
}
