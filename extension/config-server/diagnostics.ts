import { CodeActionKind, DiagnosticSeverity, type CodeAction, type Diagnostic } from "vscode-languageserver";
import { explain, promptPath, type Mistake } from "../../core/config/authoring/index.ts";
import { CREATE_PROMPT_COMMAND, type NewPrompt } from "./contract.ts";
import type { OpenConfig } from "./open-config.ts";

interface Mends {
  suggestion?: string;
  prompt?: NewPrompt;
}

/** A mistake in another file, such as the global one, stops a run too. It is shown on the first line. */
export function diagnosticsOf({ mistakes, file }: OpenConfig): Diagnostic[] {
  const base = { source: "archer", severity: DiagnosticSeverity.Error };
  const own = (mistake: Mistake): Diagnostic => {
    const { suggestion, missingPrompt: agent } = mistake;
    const start = { line: mistake.line - 1, character: mistake.column - 1 };
    const range = { start, end: { ...start, character: start.character + mistake.length } };
    const data: Mends = { suggestion, prompt: agent ? { path: promptPath(file, agent), agent } : undefined };
    return { ...base, range, message: explain(mistake), data };
  };
  const foreign = (mistake: Mistake): Diagnostic => ({
    ...base,
    range: { start: { line: 0, character: 0 }, end: { line: 0, character: 0 } },
    message: `${mistake.path}:${mistake.line}:${mistake.column}: ${explain(mistake)}`,
  });
  return mistakes.map((mistake) => (mistake.path === file.path ? own(mistake) : foreign(mistake)));
}

export function quickFixes(uri: string, diagnostics: Diagnostic[]): CodeAction[] {
  return diagnostics.flatMap((diagnostic) => {
    const { suggestion, prompt } = (diagnostic.data ?? {}) as Mends;
    const fixes: CodeAction[] = [];
    if (suggestion) {
      const edit = { changes: { [uri]: [{ range: diagnostic.range, newText: suggestion }] } };
      fixes.push({ title: `Change to ${suggestion}`, edit, isPreferred: true });
    }
    if (prompt) {
      const title = `Create the prompt file agents/${prompt.agent}.md`;
      fixes.push({ title, command: { title, command: CREATE_PROMPT_COMMAND, arguments: [prompt] } });
    }
    return fixes.map((fix) => ({ ...fix, kind: CodeActionKind.QuickFix, diagnostics: [diagnostic] }));
  });
}
