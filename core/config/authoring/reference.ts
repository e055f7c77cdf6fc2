import type { KeyPath } from "../mistakes.ts";
import { expectationAt, keysAt } from "../schema-walk.ts";

const INTRODUCTION = `# Configuration

<!-- Generated from core/config/schema.ts by \`npm run generate\`. -->

\`~/.archer/config.yaml\` (global) and \`.archer/config.yaml\` (project) take the same keys. Every top-level key is optional, an empty file is valid, and a key without a value counts as left out. A file may have up to 1 MB, 50,000 keys, items and brackets, and 200 YAML aliases. \`ARCHER_HOME\` names the folder that holds \`.archer\` in place of your home folder.

[Pipelines](pipelines.md) has examples, says which file wins, and shows the tools that edit them. The same keys are in [a JSON Schema](../schema/config.schema.json) for other editors.
`;

/** The content of docs/configuration.md. */
export function renderReference(): string {
  return [INTRODUCTION, ...sectionsAt([], "")].join("\n");
}

function sectionsAt(at: KeyPath, title: string): string[] {
  const keys = keysAt(at);
  const requiredKeys = keys.filter(({ required }) => required).map(({ name }) => `\`${name}\``);
  const rows = keys.map(({ name, description, otherwise, required }) => {
    const absent = required ? `${requiredKeys.join(" or ")} is required` : (otherwise ?? "");
    return `| \`${name}\` | ${expectationAt([...at, name])} | ${absent} | ${description} |\n`;
  });
  const table = `## ${title ? `\`${title}\`` : "Top level"}\n\n| key | value | default | meaning |\n|---|---|---|---|\n${rows.join("")}`;
  const below = keys.flatMap(({ name }) => {
    // A group's members are steps again.
    if (name === "parallel") return [];
    const path = title ? `${title}.${name}` : name;
    return [
      ...sectionsAt([...at, name], path),
      ...sectionsAt([...at, name, "<name>"], `${path}.<name>`),
      ...sectionsAt([...at, name, 0], `${path}[]`),
    ];
  });
  return keys.length > 0 ? [table, ...below] : [];
}
