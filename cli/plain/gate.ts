import { changedFiles, readDiff, readFileAt, type Archer, type Env, type Run } from "../../core/index.ts";
import {
  changesLabel,
  type ChangeRequest,
  type GateAnswer,
  type GateQuestion,
  type Tone,
} from "../../core/protocol/index.ts";
import { reportText } from "../report-text.ts";
import { holdingAsides } from "./aside.ts";
import { BELL, whileOpen, withPrompter, type Prompter } from "./ask.ts";
import { proofLines } from "./ending.ts";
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
    if (next === "take over") await holdingAsides(() => takeOver(gate, signal)).catch(printError);
    else run.send({ type: "answer", question: question.id, answer: next });
  }
}

async function showChange({ run, question, env }: Gate): Promise<void> {
  const { reviewedStep, range, step } = question;
  const { plan, repository } = run.state;
  const { appRunCommand } = plan.settings;
  const [files, report] = await Promise.all([
    changedFiles(env, run.state, range),
    reviewedStep && reportText(env, run.state, reviewedStep),
  ]);
  print("", `${BELL}${paint("accent", `── ${step}: your review ──`)}`);
  if (report) print("", paint("plain", report.trimEnd()));
  print(...proofLines(run.state, env));
  print("", paint("strong", `The change so far: ${changesLabel(files)}`));
  const rows = files
    .slice(0, MOST_FILES_LISTED)
    .map(({ status, path, binary, additions, deletions }) => [
      `  ${status}`,
      path,
      binary ? "binary" : `+${additions} −${deletions}`,
    ]);
  print(...columns(rows), ...(files.length > rows.length ? [`  and ${files.length - rows.length} more`] : []), "");
  if (repository.directory !== repository.root) print(paint("plain", `The files are in ${repository.directory}`));
  print(paint("muted", "Edit the files by hand if you like. Your edits are committed with your answer."));
  if (appRunCommand) print(paint("muted", `Without an answer, the app starts in 10 seconds: ${appRunCommand}`));
}

async function askReview(gate: Gate, prompter: Prompter): Promise<GateAnswer | "take over"> {
  const { run } = gate;
  const app = run.state.plan.settings.appRunCommand ? "[s]tart the app, " : "";
  const words = ["approve", "notes", "diff", "take", ...(app ? ["start" as const] : []), "quit"] as const;
  const prompt = `review? [a]pprove, [n]otes, [d]iff, [t]ake over, ${app}[q]uit >`;
  for (;;) {
    const choice = await prompter.choose(prompt, words, {
      speltOut: ["abort"],
      withText: "notes",
    });
    if (!choice || choice.word === "quit" || choice.word === "abort") return { choice: "abort" };
    if (choice.word === "approve") return { choice: "approve" };
    run.send({ type: choice.word === "start" ? "startApp" : "holdApp" });
    if (choice.word === "take") return "take over";
    if (choice.word === "diff") await showDiff(gate).catch(printError);
    const request = choice.word === "notes" ? await readNotes(gate, prompter, choice.rest) : undefined;
    if (request) return { choice: "changes", ...request };
  }
}

async function showDiff({ run, question, env }: Gate): Promise<void> {
  const diff = (await readDiff(env, run.state, question.range)).trimEnd() || "Nothing has changed.";
  const painted = (line: string): string =>
    paint(line.startsWith("diff ") ? "strong" : (DIFF_TONES[line.charAt(0)] ?? "plain"), line);
  print(diff.split("\n").map(painted).join("\n"));
}

/** `first` is a note that was typed right after the `n`, and then no more are asked for. */
async function readNotes(
  { run, question, env }: Gate,
  prompter: Prompter,
  first: string,
): Promise<ChangeRequest | undefined> {
  const lines = first ? [first] : [];
  if (!first) {
    print(paint("muted", "An empty line sends your notes. One that starts with file:line quotes that code."));
  }
  // An empty line inside pasted text is a part of it.
  while (prompter.hasMore || (!first && lines.at(-1) !== "")) {
    const line = await prompter.ask(">");
    if (line === undefined) break;
    lines.push(line);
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
  return lines.some(Boolean) ? { notes: notes.join("\n").trim(), comments } : undefined;
}

async function takeOver({ archer, run, question, env }: Gate, signal: AbortSignal): Promise<void> {
  print(paint("muted", "Opening OpenCode. Quit it to come back here."));
  // Loaded late, so that its library does not hold up the start of every run.
  const { runInForeground } = await import("./foreground.ts");
  await runInForeground(await archer.takeOverInterface(run.state, question), env, signal);
  print(paint("muted", "Back in Archer. What changed there is committed with your answer."));
}
