import { listSome, paragraphs, type ChangeRequest, type LineComment } from "../protocol/index.ts";
import { fenced } from "./instruction.ts";

/** Why an agent gets another turn. */
export interface Objection {
  /** One line, for the user. */
  reason: string;
  /** For the agent. */
  text: string;
}

/** What a command printed: the part that matters, and where the whole of it lies. */
export interface Output {
  command: string;
  excerpt: string;
  logFile: string;
  /** The user's own uncommitted files that were in the tree. */
  userEdits?: string[];
}

const REPORT_AGAIN = "Then answer with a short report of what you changed, ending with the `archer` block.";

export const CONTINUE_REQUEST =
  "You were interrupted. Your work so far is still in the tree: look at where it stands, finish it, and answer with your full report.";

export const FIX_REQUEST = `The review left the critical and high findings and the unmet criteria that are listed here. Fix those, and nothing else. ${REPORT_AGAIN}`;

export const RECHECK_REQUEST =
  "The implementer has worked on what you found. Review the change again. Check each earlier finding in the code yourself, whatever the implementer says, and give each one's status and each criterion in your `archer` block.";

export function failedAttempt(problem: string): Objection {
  const text = `The last attempt failed: ${problem}\n\nWhatever it changed is still in the tree. Go on from there, finish the job, and answer with your full report.`;
  return { reason: problem, text };
}

export function hookObjection(output: Output): Objection {
  const text = paragraphs(
    "The repository's pre-commit hook refuses your change.",
    outputText(output),
    `Mend the cause in the code. Do not change or bypass the hook. ${REPORT_AGAIN}`,
  );
  return { reason: "the pre-commit hook objects", text };
}

export function checkObjection(outputs: Output[], { merged }: { merged: boolean }): Objection {
  const edits = [...new Set(outputs.flatMap(({ userEdits = [] }) => userEdits))];
  const text = paragraphs(
    merged
      ? "Your work has been merged with that of the steps that ran beside you, and the tree now holds it all. With your commit, checks that passed before fail."
      : "Checks that passed before your change now fail.",
    ...outputs.map(outputText),
    edits.length > 0 &&
      `The user has uncommitted changes of their own in ${listSome(edits, 30)}. Leave those files as they are. If they are the cause, change nothing and say so.`,
    `Mend the cause. Do not delete, skip or weaken a test to get there. ${REPORT_AGAIN}`,
  );
  return { reason: `${listSome(outputs.map(({ command }) => command))} went red`, text };
}

export function restateRequest(fault: string): string {
  return `The \`archer\` block of your report could not be read: ${fault}\n\nChange no file. Answer with just that block again, as valid JSON in the form that you were given.`;
}

export function redoRequest(conflicts: string[], patchFile: string): string {
  return paragraphs(
    `Your change conflicts with that of a step that ran beside you, in ${listSome(conflicts, 30)}.`,
    `The tree now holds the other steps' work and NONE of yours, in any file. Your earlier change is in ${patchFile}. Make all of it again on this tree, and keep what the others did. ${REPORT_AGAIN}`,
  );
}

/** The user's notes and line comments, as Markdown. */
export function reviewNotes({ notes, comments }: ChangeRequest): string {
  return paragraphs(notes.trim(), ...comments.map(commentText));
}

export function changesRequest(request: ChangeRequest): string {
  return paragraphs(
    "The user has reviewed the change and asks for this:",
    reviewNotes(request),
    `Address every point, and nothing else. ${REPORT_AGAIN}`,
  );
}

function commentText({ file, line, endLine, code, text }: LineComment): string {
  const place = endLine && endLine > line ? `${file}:${line}-${endLine}` : `${file}:${line}`;
  return `At ${place}:\n${fenced(code)}\n${text.trim()}`;
}

function outputText({ command, excerpt, logFile }: Output): string {
  return `Output of \`${command}\` (all of it is in ${logFile}):\n${fenced(excerpt)}`;
}
