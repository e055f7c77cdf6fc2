import { CodeAction, CodeActionKind, Diagnostic, DiagnosticSeverity, Disposable, languages, type Uri } from "vscode";
import { checkLabel, oneLine, type Finding, type Severity } from "../../core/protocol/index.ts";
import { findingActions, type Action } from "../../webview/actions.ts";
import type { Target } from "../../webview/messages.ts";
import { showFailure } from "../failures.ts";
import { inRunFolder, lineRange, pathIn } from "../open.ts";
import type { LoadedRun, Runs } from "../runs/runs.ts";
import { editorUri } from "../paths.ts";

const SEVERITIES: Record<Severity, DiagnosticSeverity> = {
  critical: DiagnosticSeverity.Error,
  high: DiagnosticSeverity.Error,
  medium: DiagnosticSeverity.Warning,
  low: DiagnosticSeverity.Information,
};

const QUICK_FIXES: Partial<Record<Action, string>> = {
  fixFinding: "Fix with Archer",
  dismissFinding: "Dismiss Finding…",
};

class RunDiagnostic extends Diagnostic {
  override source = "Archer";
  fixes: CodeAction[] = [];

  constructor(message: string, severity: DiagnosticSeverity, line?: number) {
    const { start } = lineRange(line);
    super(lineRange(line).with({ end: start.translate(0, 1000) }), oneLine(message, 500), severity);
  }
}

/** Open findings, broken checks and unmet criteria of the current runs, in the Problems panel. */
export function showProblems(runs: Runs): Disposable {
  const collection = languages.createDiagnosticCollection("archer");
  let shown: unknown[] = [];

  async function update(): Promise<void> {
    const current = runs.current().filter((run): run is LoadedRun => Boolean(run.state));
    const sources = current.flatMap(({ state, live }) => [state.proof, state.status, state.squashed, live]);
    if (sources.length === shown.length && sources.every((source, index) => source === shown[index])) return;
    shown = sources;
    const entries = await Promise.all(current.flatMap(problemsOf));
    collection.clear();
    collection.set(entries.map(([uri, diagnostic]) => [uri, [diagnostic]]));
  }

  return Disposable.from(
    collection,
    runs.onDidChange(() => update().catch(showFailure)),
    languages.registerCodeActionsProvider(
      { scheme: "file" },
      {
        provideCodeActions: (_, __, { diagnostics }) =>
          diagnostics.flatMap((at) => (at instanceof RunDiagnostic ? at.fixes : [])),
      },
      { providedCodeActionKinds: [CodeActionKind.QuickFix] },
    ),
  );
}

type Entry = [Uri, RunDiagnostic];

function problemsOf(run: LoadedRun): Promise<Entry>[] {
  const { findings, checks, criteria } = run.state.proof;
  const error = async (file: string, message: string): Promise<Entry> => [
    await inRunFolder(run, file),
    new RunDiagnostic(message, DiagnosticSeverity.Error),
  ];
  return [
    ...findings.filter(({ status }) => status === "open").map((finding) => findingEntry(run, finding)),
    ...checks
      .filter(({ status, brokenBy }) => status === "red" && brokenBy)
      .map((check) => error(check.last!.log, `${check.command} ${checkLabel(check)}`)),
    ...criteria
      .filter(({ status }) => status === "unmet")
      .map(({ id, text }) => error("prd.md", `${id} is not met: ${text}`)),
  ];
}

async function findingEntry(run: LoadedRun, finding: Finding): Promise<Entry> {
  const { id, title, severity, file, line, foundBy } = finding;
  const path = file && pathIn(run.state, file);
  const diagnostic = new RunDiagnostic(title, SEVERITIES[severity], path ? line : undefined);
  diagnostic.code = `${id}, ${severity}`;
  const target: Target = { run: run.id, finding: id };
  diagnostic.fixes = findingActions(run.state, finding, Boolean(run.live)).map((action) => {
    const fix = new CodeAction(`${id}: ${QUICK_FIXES[action]}`, CodeActionKind.QuickFix);
    return Object.assign(fix, { command: { command: `archer.${action}`, title: fix.title, arguments: [target] } });
  });
  return [path ? editorUri(path) : await inRunFolder(run, `reports/${foundBy}.md`), diagnostic];
}
