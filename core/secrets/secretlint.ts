import { lintSource } from "@secretlint/core";
import { secretLintProfiler } from "@secretlint/profiler";
import { rules as recommended } from "@secretlint/secretlint-rule-preset-recommend";
import { isFalseAlarm, KINDS } from "./kinds.ts";
import { MORE_RULES } from "./more-rules.ts";

export interface Match {
  kind: string;
  line: number;
  value: string;
}

// The profiler keeps every mark for ever and searches them all at each new one: quadratic in the number of files.
secretLintProfiler.mark = () => {};

const rules = recommended
  .map((rule) => ({ id: rule.meta.id.replace("@secretlint/secretlint-rule-", ""), rule }))
  // With this rule, a comment in the file would switch the scan off.
  .filter(({ id }) => id !== "filter-comments")
  .map((entry) => ({ ...entry, options: entry.id === "aws" ? { enableIDScanRule: true } : {} }));
const config = { rules: [...rules, ...MORE_RULES] };

/** secretlint's time grows with the square of the matches in a text, so it gets one stretch at a time. */
const STRETCH = 32_000;
/** More than the longest secret that a rule matches. */
const OVERLAP = 13_000;

export async function findSecrets(text: string, path: string): Promise<Match[]> {
  const matches: Match[] = [];
  for (let start = 0, linesBefore = 0; start < text.length; start += STRETCH) {
    const content = text.slice(start, start + STRETCH + OVERLAP);
    const { messages } = await lintSource({
      // Given an ending, one rule would parse each JSON file and open each .p12. Other tests catch what it would find.
      source: { content, filePath: path, ext: "", contentType: "text" },
      options: { config, noPhysicFilePath: true },
    });
    for (const { ruleId, messageId, range, loc } of messages) {
      const id = ruleId.replace(/^more-/, "");
      const value = content.slice(...range);
      // At the very start, the rule could not see what precedes the match. The stretch before has judged it.
      const isOurs = range[0] <= STRETCH && (range[0] > 0 || start === 0);
      if (!isOurs || isFalseAlarm(id, messageId, value)) continue;
      matches.push({ kind: KINDS[id] ?? `${id} token`, line: linesBefore + loc.start.line, value });
    }
    linesBefore += content.slice(0, STRETCH).split("\n").length - 1;
  }
  return matches;
}
