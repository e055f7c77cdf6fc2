import { setFlagsFromString } from "node:v8";
import { Archer, type Env, type Run } from "../../core/index.ts";
import { outcomeOf, type RunOptions, type RunState } from "../../core/protocol/index.ts";
import { EXIT } from "../exit-codes.ts";
import { printAppLine } from "../plain/aside.ts";
import { exitAtOnce, printNextSteps, printRun } from "../plain/ending.ts";
import { withOffers } from "../plain/offers.ts";
import { isTerminal, print, printJson, printProblem, wantsScreen } from "../plain/output.ts";
import { showProgress } from "../plain/progress.ts";
import { sayingIfSlow } from "../plain/slow-start.ts";

// V8 would trade some 50 MB for fewer garbage collections and a faster HTTP parser, which a run has no use for.
setFlagsFromString("--semi-space-growth-factor=1");
setFlagsFromString("--liftoff-only");

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

export interface Attendance {
  env: Env;
  options: RunOptions;
  view: { tui?: boolean; json?: boolean };
  begin: (archer: Archer, request: { options: RunOptions; interactive: boolean }) => Promise<Run>;
}

/** Starts or resumes a run and shows it to its end. */
export async function attendRun({ env, options, view, begin }: Attendance): Promise<RunState> {
  const archer = new Archer({ env, onAppOutput: printAppLine });
  const interactive = isTerminal() && !view.json;
  let run: Run | undefined;
  let signals = 0;
  const stop = (): void => {
    // Before the run there is nothing to wind down. Either way, the watchdogs end what was started.
    if (!run) process.exit(EXIT.interrupted);
    if (++signals > 1) exitAtOnce(run.state);
    process.stderr.write("\nStopping. A second Ctrl+C exits at once.\n");
    run.send({ type: "stop" });
  };
  for (const signal of SIGNALS) process.on(signal, stop);
  try {
    const beginWith = (chosen: RunOptions): Promise<Run> =>
      sayingIfSlow(archer, begin(archer, { options: chosen, interactive }));
    run = await (interactive ? withOffers(options, beginWith) : beginWith(options));
    return await show(archer, run, env, view);
  } finally {
    await archer.close();
    for (const signal of SIGNALS) process.off(signal, stop);
  }
}

async function show(archer: Archer, run: Run, env: Env, view: Attendance["view"]): Promise<RunState> {
  if (wantsScreen(view)) return (await import("../screens/dashboard.ts")).showDashboard(archer, run, env);
  if (view.json) {
    run.subscribe((event) => printJson(event));
    return run.ended;
  }
  return showProgress(archer, run, env);
}

/** Prints how the run ended, and returns the exit code. */
export function concludeRun(state: RunState, env: Env, { json }: Attendance["view"]): number {
  if (!json) {
    print("");
    printRun(state, env);
    if (state.problem) print("");
  }
  if (state.problem) printProblem(state.problem);
  if (!json) printNextSteps(state, env);
  return exitCodeOf(state);
}

export function exitCodeOf(state: RunState): number {
  const unverified = state.plan.settings.strict ? EXIT.needsAttention : EXIT.done;
  const { done, failed, interrupted, needsAttention } = EXIT;
  return { done, failed, interrupted, running: interrupted, unverified, "needs-attention": needsAttention }[
    outcomeOf(state)
  ];
}
