import { listSome, oneLine, type ToolRequest } from "../protocol/index.ts";
import { type Concern, doubt } from "./concerns.ts";
import { literalPattern, matchesPattern } from "./patterns.ts";
import { overwritingDoubts, readingDoubts, writingConcerns } from "./places.ts";
import type { Policy } from "./policy.ts";
import { inspectLine } from "./shell/inspect.ts";

export type Decision =
  /** With `onlyReads`, a shell line is sure to change no file. */
  | { effect: "allow"; onlyReads?: boolean }
  | { effect: "deny"; reason: string }
  /** `patterns` are what an answer of `always` adds to `Policy.always`. */
  | { effect: "ask"; reason: string; patterns: string[]; touchesSecret: boolean };

export function decide(request: ToolRequest, policy: Policy): Decision {
  const { concerns, onlyReads } =
    request.kind === "shell"
      ? inspectLine(request.command, request.cwd, policy, { filesMayInstall: false })
      : { concerns: concernsOf(request, policy), onlyReads: false };
  if (onlyReads) return { effect: "allow", onlyReads };
  const denial = concerns.find((concern) => concern.effect === "deny");
  if (denial) return { effect: "deny", reason: oneLine(denial.reason, 400) };
  const open = concerns
    .filter((concern) => concern.effect === "ask")
    .filter(({ subject }) => !policy.always.some((pattern) => matchesPattern(pattern, subject)));
  if (open.length === 0) return { effect: "allow" };
  const reasons = new Set(open.map(({ reason }) => oneLine(reason)));
  const patterns = new Set(open.map(({ pattern }) => pattern));
  const touchesSecret = open.some((concern) => concern.touchesSecret);
  return { effect: "ask", reason: listSome([...reasons], 3), patterns: [...patterns], touchesSecret };
}

/** Why a command that the project's config gives Archer to run is denied, if it is. */
export function denialOf(command: string, policy: Policy, options: { mayInstall: boolean }): string | undefined {
  const denial = inspectLine(command, policy.root, policy, { filesMayInstall: true }).concerns.find(
    (concern) => concern.effect === "deny" && !(concern.installs && options.mayInstall),
  );
  return denial && oneLine(denial.reason, 400);
}

function concernsOf(request: Exclude<ToolRequest, { kind: "shell" }>, policy: Policy): Concern[] {
  switch (request.kind) {
    case "read":
      return request.paths.flatMap((path) => readingDoubts(path, policy.root, policy));
    case "write":
      return request.paths.flatMap((path) => [
        ...writingConcerns(path, policy.root, policy),
        ...overwritingDoubts(path, policy),
      ]);
    case "fetch":
      return [fetchDoubt(request.url)];
    case "other":
      return [doubt(`Archer does not know what the tool ${request.tool} does`, `tool: ${request.tool}`)];
  }
}

function fetchDoubt(address: string): Concern {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url?.protocol.startsWith("http") || url.origin === "null") {
    return doubt("this is no web address", `fetch: ${address}`);
  }
  const site = `fetch: ${url.origin}/`;
  return doubt(`it contacts ${url.host}`, site + url.pathname.slice(1), `${literalPattern(site)}*`);
}
