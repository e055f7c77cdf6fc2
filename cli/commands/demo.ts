import { join } from "node:path";
import { createDemo, runFolder, type Env } from "../../core/index.ts";
import { shortCommit, type RunState } from "../../core/protocol/index.ts";
import { printRun } from "../plain/ending.ts";
import { columns, paint, print, printProblem } from "../plain/output.ts";
import { attendRun, exitCodeOf, type Attendance } from "./attend.ts";

/** The demo's home is a throwaway, but its screens are still on the user's terminal and desktop. */
const TERMINAL_VARIABLES = /^(NO_COLOR|COLORTERM|TERM_\w+|TMUX\w*|(WAYLAND_)?DISPLAY|XAUTHORITY|ARCHER_TERMINAL)$/;

export async function demoCommand(view: Attendance["view"], userEnv: Env): Promise<number> {
  const stream = view.json ? process.stderr : process.stdout;
  const onNotice = (text: string): void => void stream.write(`${paint("plain", text)}\n`);
  const demo = await createDemo({ env: userEnv, onNotice });
  try {
    const terminal = Object.entries(userEnv).filter(([name]) => TERMINAL_VARIABLES.test(name));
    const env = { ...Object.fromEntries(terminal), ...demo.env };
    const state = await attendRun({
      env,
      view,
      options: { humanReview: false },
      begin: (archer, request) => archer.start({ ...request, directory: demo.directory, prd: demo.prd }),
    });
    if (!view.json) printEnding(state, env, userEnv);
    if (state.problem) printProblem(state.problem);
    return exitCodeOf(state);
  } finally {
    await demo.close();
  }
}

function printEnding(state: RunState, env: Env, userEnv: Env): void {
  print("");
  printRun(state, env);
  if (state.status !== "completed") return;
  const commits = state.steps
    .flatMap((step) => step.commits)
    .map(({ id, subject }) => [`  ${shortCommit(id)}`, subject]);
  const toLookAt = [
    ["  The app", state.repository.root],
    ["", "try `git log -p` and `node server.js` there"],
    ["  The reports", join(runFolder(env, state.id), "SUMMARY.md")],
  ];
  const toStart = [
    ...(userEnv.npm_lifecycle_event === "demo" ? [["  npm install -g .", "here, to get the archer command"]] : []),
    ["  archer doctor", "checks OpenCode and your logins"],
    ["  archer --prompt-file prd.md", "on a branch of your repository"],
  ];
  print("", paint("strong", "One commit per step"), ...columns(commits), "", ...columns(toLookAt));
  print("", paint("strong", "That model was scripted. For a real run"), ...columns(toStart));
}
