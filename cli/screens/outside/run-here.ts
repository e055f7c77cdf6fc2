import type { Env } from "../../../core/history.ts";
import { runInForeground, type Program } from "../../plain/foreground.ts";
import type { Screen } from "../kit/index.ts";

/** The screen steps aside for the program. */
export function runHere(screen: Screen, program: Program, env: Env, greeting?: string): Promise<void> {
  return screen.suspend(() => {
    if (greeting) console.log(greeting);
    return runInForeground(program, env);
  });
}
