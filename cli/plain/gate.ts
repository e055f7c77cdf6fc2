import { execa } from "execa";
import { changedFiles, readDiff, readFileAt, readReport, type Archer, type Env, type Run } from "../../core/index.ts";
import {
  changesLabel,
  type ChangeRequest,
  type GateAnswer,
  type GateQuestion,
  type Tone,
} from "../../core/protocol/index.ts";
import { BELL, whileOpen, withPrompter, type Prompter } from "./ask.ts";
import { columns, paint, print, printError } from "./output.ts";

const MOST_FILES_LISTED = 30;
const DIFF_TONES: Record<string, Tone> = { "+": "good", "-": "bad", "@": "muted", "#": "warning" };

interface Gate {
  archer: Archer;
  run: Run;
  question: GateQuestion;
  env: Env;
}

/** The review gate on the bare terminal, until it is answered or closed. */
export async function holdGate(archer: Archer, run: Run, question: GateQuestion, env: Env): Promise<void> {
  const gate = { archer, run, question, env };
  const signal = whileOpen(run, question);
  await showChange(gate).catch(printError);
  while (!signal.aborted) {
    const next = await withPrompter(signal, (prompter) => askReview(gate, prompter));
    // The prompter is closed by now, so OpenCode has the keyboard to itself.
    if (next === "take over") await takeOver(gate, signal).catch(printError);
    else run.send({ type: "answer", question: question.id, answer: next });
  }
}

async function showChange({ run, question, env }: Gate): Promise<void> {
  const { reviewedStep, range, step } = question;
  const { appRunCommand } = run.state.plan.settings;
  const [files, report] = await Promise.all([
    changedFiles(env, run.state, range),
    reviewedStep && readReport(env, run.state.id, reviewedStep),
  ]);
  print("", `${BELL}${paint("accent", `── ${step}: your review ──`)}`);
  if (report) print("", paint("plain", report.trimEnd()));
  print("", paint("strong", `The change so far: ${changesLabel(files)}`));
  const rows = files
    .slice(0, MOST_FILES_LISTED)
    .map(({ status, path, binary, additions, deletions }) => [
      `  ${status}`,
      path,
      binary ? "binary" : `+${additions} −${deletions}`,
    ]);
  print(...columns(rows), ...(files.length > rows.length ? [`  and ${files.length - rows.length} more`] : []), "");
  print(
    paint(
      "muted",
      `You can edit the files in ${run.state.repository.directory}. What you change is committed with your answer.`,
    ),
  );
  if (appRunCommand) print(paint("muted", `Without an answer, the app starts in 10 seconds: ${appRunCommand}`));
}

async function askReview(gate: Gate, prompter: Prompter): Promise<GateAnswer | "take over"> {
  const { run, question, env } = gate;
  const app = run.state.plan.settings.appRunCommand ? "[s]tart or restart the app, " : "";
  const prompt = `review? [a]pprove, [n]otes, [d]iff, [t]ake over in OpenCode, ${app}[q]uit >`;
  for (;;) {
    const choice = await prompter.choose(prompt, ["approve", "notes", "diff", "take", "start", "quit"], {
      speltOut: ["abort"],
      withText: "notes",
    });
    if (!choice || choice.word === "quit" || choice.word === "abort") return { choice: "abort" };
    if (choice.word === "approve") return { choice: "approve" };
    run.send({ type: choice.word === "start" ? "startApp" : "holdApp" });
    if (choice.word === "take") return "take over";
    if (choice.word === "diff") {
      const lines = (await readDiff(env, run.state, question.range)).trimEnd().split("\n");
      print(
        lines
          .map((line) => paint(line.startsWith("diff ") ? "strong" : (DIFF_TONES[line[0] ?? ""] ?? "plain"), line))
          .join("\n"),
      );
    }
    const request = choice.word === "notes" ? await readNotes(gate, prompter, choice.rest) : undefined;
    if (request) return { choice: "changes", ...request };
  }
}

/** `first` is a note that was typed right after the `n`, and is then the only one. */
async function readNotes(
  { run, question, env }: Gate,
  prompter: Prompter,
  first: string,
): Promise<ChangeRequest | undefined> {
  const lines = first ? [first] : [];
  if (!first) {
    print(paint("muted", "One note per line; start with file:line to comment on code. An empty line sends them."));
    for (let line = await prompter.ask(">"); line; line = await prompter.ask(">")) lines.push(line);
  }
  const notes: string[] = [];
  const comments: ChangeRequest["comments"] = [];
  for (const line of lines) {
    const [, file, number, text] = /^(.+?):(\d+):?\s+(.+)/.exec(line) ?? [];
    const content = file && (await readFileAt(env, run.state, question.range.to, file));
    const code = content ? new TextDecoder().decode(content).split(/\r?\n/)[Number(number) - 1] : undefined;
    if (code === undefined) notes.push(line);
    else comments.push({ file: file!, line: Number(number), code, text: text! });
  }
  return lines.length > 0 ? { notes: notes.join("\n"), comments } : undefined;
}

async function takeOver({ archer, run, question, env }: Gate, signal: AbortSignal): Promise<void> {
  const launch = await archer.takeOverInterface(run.state, question);
  await execa(launch.file, launch.args, {
    cwd: launch.cwd,
    env: { ...env, ...launch.env },
    stdio: "inherit",
    reject: false,
    cancelSignal: signal,
  });
  print(paint("muted", "Back in Archer. What changed there is committed with your answer."));
}
