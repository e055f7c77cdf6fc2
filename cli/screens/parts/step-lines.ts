import {
  formatCost,
  formatTokens,
  oneLine,
  plural,
  totalTokens,
  type FileChange,
  type Problem,
  type Usage,
} from "../../../core/protocol/index.ts";
import { clean, theme, wrap } from "../kit/index.ts";
import { facts } from "./marks.ts";

const STATUS_LETTERS = { added: "A", modified: "M", deleted: "D", renamed: "R" };

export function usageLabel(usage: Usage): string {
  return facts(plural(usage.turns, "turn"), `${formatTokens(totalTokens(usage))} tokens`, formatCost(usage.cost));
}

export function fileLine({ status, path, oldPath, binary, additions, deletions }: FileChange): string {
  const counts = [additions > 0 && theme.good(`+${additions}`), deletions > 0 && theme.bad(`−${deletions}`)];
  const size = binary ? theme.muted("binary") : counts.filter(Boolean).join(" ");
  return `${theme.muted(STATUS_LETTERS[status])} ${oneLine(oldPath ? `${oldPath} → ${path}` : path)} ${size}`;
}

export function problemLines({ message, cure }: Problem, width: number): string[] {
  return [...wrap(theme.bad(clean(message)), width), ...(cure ? wrap(clean(cure), width) : [])];
}
