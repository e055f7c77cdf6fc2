import { listRuns, loadRun, runFolder, type Env } from "../../core/history.ts";
import { formatCost, formatDate, oneLine, OUTCOME_LABELS, summarize, verdictOf } from "../../core/protocol/index.ts";
import { EXIT } from "../exit-codes.ts";
import { printNextSteps, printRun } from "../plain/ending.ts";
import { columns, paint, print, printJson, wantsScreen } from "../plain/output.ts";
import type { Attendance } from "./attend.ts";

export async function runsCommand(
  id: string | undefined,
  view: { json?: boolean; tui?: boolean },
  env: Env,
): Promise<number> {
  if (wantsScreen(view)) return browse(id, env);
  if (id === undefined) printList(env, view);
  else await printOne(env, id, view);
  return EXIT.done;
}

async function browse(id: string | undefined, env: Env): Promise<number> {
  const selected = id === undefined ? undefined : (await loadRun(env, id)).id;
  const picked = await (await import("../screens/run-browser.ts")).browseRuns(env, selected);
  if (!picked) return EXIT.done;
  const { attendRun, concludeRun } = await import("./attend.ts");
  const begin: Attendance["begin"] = (archer, request) => archer.resume(picked.resume, request);
  return concludeRun(await attendRun({ env, options: {}, view: {}, begin }), env, {});
}

function printList(env: Env, { json }: { json?: boolean }): void {
  const { runs, damaged } = listRuns(env);
  for (const id of damaged)
    process.stderr.write(
      `${paint("warning", `Left out, as it cannot be read: ${runFolder(env, id)}`, process.stderr)}\n`,
    );
  if (json) return printJson(runs);
  if (runs.length === 0) return print("No runs yet. `archer demo` shows one, with no account.");
  const rows = runs.map(({ id, outcome, startedAt, usage, title }) => [
    id,
    OUTCOME_LABELS[outcome],
    formatDate(startedAt),
    formatCost(usage.cost),
    oneLine(title, 72),
  ]);
  print(...columns(rows));
}

async function printOne(env: Env, id: string, { json }: { json?: boolean }): Promise<void> {
  const state = await loadRun(env, id);
  const { proof, problem, uncommitted, repository } = state;
  const { checks, findings, criteria } = proof;
  if (json)
    return printJson({
      ...summarize(state),
      verdict: verdictOf(state),
      problem,
      checks,
      findings,
      criteria,
      uncommitted,
    });
  print(
    paint("muted", `Run ${state.id}, ${formatDate(state.startedAt)}, on ${repository.branch} in ${repository.root}`),
  );
  printRun(state, env);
  if (problem) print("", paint("bad", problem.message), ...(problem.cure ? [paint("plain", problem.cure)] : []));
  printNextSteps(state, env);
}
