import { extname } from "node:path";
import { lintSource } from "@secretlint/core";
import { secretLintProfiler } from "@secretlint/profiler";
import { rules as recommended } from "@secretlint/secretlint-rule-preset-recommend";

export interface Match {
  kind: string;
  line: number;
  value: string;
}

// The profiler keeps every mark for ever and searches them all at each new one: quadratic in the number of files.
secretLintProfiler.mark = () => {};

const RULE_PREFIX = "@secretlint/secretlint-rule-";
const OPTIONS: Record<string, object> = { aws: { enableIDScanRule: true } };

const rules = recommended
  .map((rule) => ({ id: rule.meta.id.replace(RULE_PREFIX, ""), rule }))
  // With this rule, a comment in the file would switch the scan off.
  .filter(({ id }) => id !== "filter-comments")
  .map((entry) => ({ ...entry, options: OPTIONS[entry.id] }));

export async function findSecrets(content: string, path: string): Promise<Match[]> {
  const { messages } = await lintSource({
    source: { content, filePath: path, ext: extname(path), contentType: "text" },
    options: { config: { rules }, noPhysicFilePath: true },
  });
  return messages.map(({ ruleId, loc, range }) => ({
    kind: ruleId,
    line: loc.start.line,
    value: content.slice(...range),
  }));
}
