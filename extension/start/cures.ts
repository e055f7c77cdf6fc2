import { listSome, type Problem, type RunOptions } from "../../core/protocol/index.ts";
import type { Engine } from "../engine.ts";
import { command, mendsFor, offer, problemText, type Offers } from "../failures.ts";
import { askModel } from "./inputs.ts";

export type Cures = Offers<RunOptions | undefined>;

/** Shows a problem with the buttons that mend it. Resolves to the options to try again with, if there are any. */
export async function offerCure(engine: Engine, problem: Problem, more: Cures = {}): Promise<RunOptions | undefined> {
  const cures = { ...curesFor(problem), ...more };
  const mends = mendsFor(problem);
  const offers = problem.code === "no-login" ? { ...mends, ...cures } : { ...cures, ...mends };
  // The user may be about to log in, which a running server would not notice.
  if (problem.code === "no-login") engine.closeIfIdle();
  // The core's message lists every model there is, which the picker does better.
  const message = problem.models
    ? `Your OpenCode does not offer ${listSome(problem.models.missing)}.`
    : problem.message;
  return offer("Error", problemText({ ...problem, message }), offers);
}

/** What only a run that has not started yet can do. */
export function curesForNewRun({ code, files }: Problem): Cures {
  const worktree = { "Use a Worktree": (): RunOptions => ({ worktree: true }) };
  if (code === "dirty-tree") return { "Include Changes": () => ({ includeDirty: true }), ...worktree };
  if (code === "secret") return { "Not a Secret": () => ({ acceptSecrets: files }) };
  return code === "locked" ? worktree : {};
}

function curesFor({ code, models }: Problem): Cures {
  if (code !== "missing-models") return {};
  const logIn = { "Log In": command("archer.logIn") };
  if (!models?.available.length) return logIn;
  const choose = async (): Promise<RunOptions | undefined> => {
    const substituteModel = await askModel(models.available, `Select a model in place of ${models.missing.join(", ")}`);
    return substituteModel ? { substituteModel } : undefined;
  };
  return { "Choose a Model": choose, ...logIn };
}
