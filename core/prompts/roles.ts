import adversarialReviewer from "../../prompts/adversarial-reviewer.md?raw";
import designPolisher from "../../prompts/design-polisher.md?raw";
import implementer from "../../prompts/implementer.md?raw";
import patternAuditor from "../../prompts/pattern-auditor.md?raw";
import runtimeSafety from "../../prompts/runtime-safety.md?raw";
import securityAuditor from "../../prompts/security-auditor.md?raw";
import testEngineer from "../../prompts/test-engineer.md?raw";
import { ArcherError } from "../protocol/index.ts";

const BUILT_IN_PROMPTS = new Map([
  ["implementer", implementer],
  ["pattern-auditor", patternAuditor],
  ["security-auditor", securityAuditor],
  ["design-polisher", designPolisher],
  ["test-engineer", testEngineer],
  ["adversarial-reviewer", adversarialReviewer],
]);

export function builtInPrompt(agent: string): string | undefined {
  return BUILT_IN_PROMPTS.get(agent);
}

/** An agent's system prompt. A custom prompt replaces the built-in one whole, but never the safety rules. */
export function roleOf(agent: string, customPrompt: string | undefined): string {
  const prompt = customPrompt ?? BUILT_IN_PROMPTS.get(agent);
  if (prompt === undefined) {
    throw new ArcherError("config", `The agent ${agent} has no prompt.`, {
      cure: `Write it in .archer/agents/${agent}.md.`,
    });
  }
  return `${prompt.trim()}\n\n${runtimeSafety}`;
}
