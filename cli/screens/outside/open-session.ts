import type { Archer, Env } from "../../../core/index.ts";
import type { RunState, StepState } from "../../../core/protocol/index.ts";
import { choice, type Screen } from "../kit/index.ts";
import { writeLaunchScript } from "./launch-script.ts";
import { openInNewTerminal } from "./new-terminal.ts";
import { runHere } from "./run-here.ts";

/** A new terminal has an environment of its own. These lead OpenCode to the same programs and data as the run's. */
const INHERITED = /^(PATH|HOME|USERPROFILE|XDG_\w+_HOME|OPENCODE_DISABLE_\w+)$/;

/** Opens a step's session in OpenCode's own interface, in a new terminal. Where none opens, the command is shown. */
export async function openSession(
  { screen, archer, env }: { screen: Screen; archer: Archer; env: Env },
  state: RunState,
  step: StepState,
): Promise<void> {
  if (!step.session) return screen.flash(`${step.name} has no session.`, "warning");
  screen.flash(`Opening the session of ${step.name}…`, "muted");
  const launch = await archer.sessionInterface(state, step.name);
  const inherited = Object.entries(env).flatMap(([name, value]) =>
    value && INHERITED.test(name) ? [[name, value] as const] : [],
  );
  const script = writeLaunchScript({ ...launch, env: { ...Object.fromEntries(inherited), ...launch.env } });
  if (await openInNewTerminal(script.path, env)) return screen.flash(`Opened the session of ${step.name}.`);
  screen.endFlash();
  const text = `No new terminal could be opened. Run this in another one, while this screen is open:\n\n${script.command}`;
  const key = await screen.ask(choice({ title: `The session of ${step.name}`, text }, { h: "open it here" }));
  if (key) await runHere(screen, launch, env);
}
