import { forEachChild, parse, type SyntaxNode } from "unbash";
import { type Concern, doubt } from "../concerns.ts";
import type { Policy } from "../policy.ts";

export function inspectLine(
  line: string,
  _cwd: string,
  _policy: Policy,
  _options: { opensScripts: boolean },
): Concern[] {
  const concerns: Concern[] = [];
  const visit = (node: SyntaxNode): void => {
    if (node.type === "Command") {
      const text = line.slice(node.pos, node.end);
      if (/^(git (push|commit)|sudo|gh)\b/.test(text)) concerns.push({ effect: "deny", reason: `${text} is denied` });
      else if (!/^(ls|echo|npm test|git (status|diff|log))\b[^>]*$/.test(text))
        concerns.push(doubt("not a routine command", text));
    }
    forEachChild(node, visit);
  };
  visit(parse(line));
  return concerns;
}
