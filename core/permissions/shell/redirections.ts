import type { Redirect, Redirection } from "unbash";
import { doubt } from "../concerns.ts";
import { locate, readingDoubts, realRoot, shownPath, writingConcerns } from "../places.ts";
import { type Arg, type Scope, spelled, type Stream } from "./model.ts";
import { contentOf, isDevice, type PathCheck, pathConcerns, placeOf } from "./paths.ts";
import { expandWhole, expandWord } from "./words.ts";
import { mayBeLost } from "./worlds.ts";

interface Plumbing {
  input: Stream;
  /** If one fails, the command does not run. */
  mayFail: boolean;
  /** Records where the command's output went, and gives what is left of it. */
  drain: (output: Stream) => Stream;
}

export function redirect(redirections: readonly Redirection[], scope: Scope): Plumbing {
  let { input } = scope;
  const sinks: Arg[] = [];
  for (const redirection of redirections) {
    const { descriptor, operator } = redirection;
    const number = descriptor?.type === "FileDescriptor" ? descriptor.value : undefined;
    if (redirection.type === "Redirect" && operator.includes(">")) {
      const targets = openFiles(redirection, scope);
      if ((number ?? 1) === 1) sinks.push(...targets);
    } else {
      const content = inputOf(redirection, scope);
      input = (number ?? 0) === 0 ? content : { ...input, downloaded: input.downloaded ?? content.downloaded };
    }
  }
  const mayFail = redirections.some((redirection) => redirection.type === "Redirect" && !isAlwaysOpen(redirection));
  return {
    input,
    mayFail,
    drain(output) {
      for (const sink of sinks) scope.shell.written.set(placeOf(sink, scope) ?? sink.text, output);
      if (sinks.length > 0) return {};
      return mayFail ? mayBeLost(output) : output;
    },
  };
}

function isAlwaysOpen({ operator, target }: Redirect): boolean {
  return operator.endsWith("&") ? /^[012]$/.test(target?.text ?? "") : target?.text === "/dev/null";
}

function inputOf(redirection: Redirection, scope: Scope): Stream {
  if (redirection.type === "Redirect") {
    const [file] = openFiles(redirection, scope);
    return file ? contentOf(file, scope) : {};
  }
  const word =
    redirection.type === "HereDoc"
      ? { text: "", value: redirection.body.text, parts: redirection.body.parts }
      : redirection.target;
  if (!word) return {};
  if (redirection.type === "HereDoc" && /[$`]/.test(redirection.delimiter?.text ?? "")) {
    scope.shell.unparsed("it is unclear where the here-document ends");
  }
  const { text: body, known, downloaded } = expandWhole(word, scope);
  const text = redirection.type === "HereString" ? `${body}\n` : body;
  // A here-document without expansions comes with its backslashes, which the shell may yet remove.
  const isRaw = redirection.type === "HereDoc" && !redirection.delimiter?.quoted && !word.parts && text.includes("\\");
  if (isRaw) return { guess: () => text.replaceAll("\\\n", "").replaceAll(/\\([$`\\])/g, "$1") };
  return known ? { text } : { downloaded, guess: () => text };
}

function openFiles({ operator, target }: Redirect, scope: Scope): Arg[] {
  const files = target ? expandWord(target, scope) : [];
  const writes = operator.includes(">");
  for (const file of files) {
    if (isDevice(file) || (operator.endsWith("&") && file.known && /^(\d+-?|-)$/.test(file.text))) continue;
    const subject = `${writes ? "write" : "read"}: ${spelled([file])}`;
    if (!file.known && (writes || !file.tame))
      scope.shell.report(doubt(`the file ${file.source} is not known`, subject));
    scope.shell.report(...pathConcerns(file, writes ? overwriteConcerns : readingDoubts, scope));
  }
  return files;
}

/** Unlike the agent's editing tools, a redirection can empty a file that the agent has never read. */
const overwriteConcerns: PathCheck = (path, cwd, policy) => {
  const concerns = writingConcerns(path, cwd, policy);
  const shown = shownPath(locate(path, cwd, policy), realRoot(policy));
  return concerns.length > 0 ? concerns : [doubt(`it writes to ${shown}`, `write: ${shown}`)];
};
