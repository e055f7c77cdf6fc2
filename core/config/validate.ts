import type * as z from "zod/mini";
import { nearestName } from "../system/nearest.ts";
import { MOST_MISTAKES, quoted, type Flaw, type KeyPath } from "./mistakes.ts";
import { choicesAt, definitionOf, expectationAt, formsAt, keyAt, keysAt } from "./schema-walk.ts";
import { configSchema, type ConfigData } from "./schema.ts";

type Issue = z.core.$ZodIssue;
type Container = Record<string | number, unknown>;

/** Each costs a search of the document, so a file with more is refused as it stands. */
const MOST_MENDED = 1000;

const YES_OR_NO = /^(?:(true|yes|on)|false|no|off)$/i;

/**
 * Checks the data against the schema, and takes out what is wrong, so that the rest can be checked further.
 * A wrong item leaves a hole in its list, which keeps the paths of the others; `flatMap` passes over holes.
 */
export function validate(raw: unknown, spellingAt: (at: KeyPath) => string): { data: ConfigData; flaws: Flaw[] } {
  const data = raw ?? {};
  if (typeof data !== "object" || Array.isArray(data)) {
    // The file may be a link to any other, whose text must not be shown.
    const message = `A config must be a mapping of keys to values, such as "defaults:", not ${Array.isArray(data) ? "a list" : "plain text"}.`;
    return { data: {}, flaws: [{ at: [], message }] };
  }
  let issues = issuesOf(data);
  if (issues.length > 0 && issues.length <= MOST_MENDED) {
    for (const { path } of issues) readAsMeant(data, path as KeyPath, spellingAt);
    issues = issuesOf(data);
  }
  const flaws = issues.slice(0, MOST_MISTAKES).flatMap((issue) => flawsOf(issue, data));
  if (issues.length > MOST_MENDED) return { data: {}, flaws };
  for (const issue of issues) takeOut(data, issue);
  return { data, flaws };
}

export function valueAt(data: unknown, at: KeyPath): unknown {
  return at.reduce<unknown>((value, segment) => (value as Container | undefined)?.[segment], data);
}

function issuesOf(data: unknown): Issue[] {
  return (configSchema.safeParse(data).error?.issues ?? []).flatMap(likeliestIssues);
}

/** Of the forms in a union, the one that the value comes closest to is the one that was meant. */
function likeliestIssues(issue: Issue): Issue[] {
  if (issue.code !== "invalid_union") return [issue];
  const strangeness = (issues: Issue[]): number =>
    issues.reduce(
      (sum, inner) => sum + (inner.code === "unrecognized_keys" && !inner.path.length ? inner.keys.length : 0),
      0,
    );
  const [closest] = issue.errors
    .filter((issues) => !issues.some(({ code, path }) => path.length === 0 && /^invalid_(type|value)$/.test(code)))
    .sort((a, b) => strangeness(a) - strangeness(b));
  return closest?.flatMap((inner) => likeliestIssues({ ...inner, path: [...issue.path, ...inner.path] })) ?? [issue];
}

/** A key without a value is left out; `"2"` and `yes` are a number and true; `1.10` stays text where text is wanted. */
function readAsMeant(data: unknown, at: KeyPath, spellingAt: (at: KeyPath) => string): void {
  const [parent, last] = [valueAt(data, at.slice(0, -1)) as Container, at.at(-1)];
  if (last === undefined) return;
  const value = parent[last];
  const types = formsAt(at).map((form) => definitionOf(form).type);
  if (value === null) {
    if (keysAt(at.slice(0, -1)).length > 0) delete parent[last];
    else if (typeof last === "string") parent[last] = {};
  } else if (typeof value === "string") {
    const answer = YES_OR_NO.exec(value);
    if (answer && types.includes("boolean")) parent[last] = answer[1] !== undefined;
    if (/^\d*\.?\d+$/.test(value) && (types.includes("number") || types.includes("literal")))
      parent[last] = Number(value);
  } else if ((typeof value === "number" || typeof value === "boolean") && types.includes("string")) {
    parent[last] = spellingAt(at);
  }
}

function flawsOf(issue: Issue, data: unknown): Flaw[] {
  const at = issue.path as KeyPath;
  if (issue.code === "unrecognized_keys") return issue.keys.slice(0, MOST_MISTAKES).map((key) => unknownKey(at, key));
  const [value, parent, last] = [valueAt(data, at), at.slice(0, -1), at.at(-1)];
  if (value === undefined) {
    if (valueAt(data, [...parent, "parallel"])) return [];
    const known = keysAt(parent).map(({ name }) => name);
    const required = keysAt(parent).filter((key) => key.required);
    const isMisspelt = Object.keys(valueAt(data, parent) as Container).some(
      (key) => !known.includes(key) && required.some(({ name }) => name === nearestName(key, known)),
    );
    return isMisspelt ? [] : [{ at: parent, onKey: true, message: `"${last}" is missing here, or has no value.` }];
  }
  const subject = typeof last === "number" ? `An item of "${parent.at(-1)}"` : quoted(String(last));
  if (value === null || (Array.isArray(value) && issue.code === "too_small"))
    return [{ at, message: `${subject} is empty.` }];
  const suggestion = typeof value === "string" ? nearestName(value, choicesAt(at)) : undefined;
  return [{ at, message: `${subject} must be ${expectationAt(at)}, not ${shown(value)}.`, suggestion }];
}

function unknownKey(parent: KeyPath, key: string): Flaw {
  const names = keysAt(parent).map(({ name }) => name);
  const flaw = { at: [...parent, key], onKey: true };
  if (names.includes(key))
    return { ...flaw, message: `A step has either "agent" with its settings, or "parallel" alone.` };
  if (key === "parallel" && parent.includes("parallel")) return { ...flaw, message: "A group cannot hold a group." };
  const suggestion = nearestName(key, names);
  const hint = suggestion ? "" : ` ${homeOf(key) ?? `The keys here are ${names.join(", ")}.`}`;
  return { ...flaw, message: `Unknown key ${quoted(key)}.${hint}`, suggestion };
}

/** Wrong indentation puts a good key in the wrong place. */
function homeOf(key: string): string | undefined {
  const has = (path: KeyPath): boolean => keysAt(path).some(({ name }) => name === key);
  if (has([])) return "It belongs at the top level, without indentation.";
  const section = keysAt([]).find(({ name }) => has([name]));
  return section && `It belongs under "${section.name}".`;
}

function takeOut(data: unknown, issue: Issue): void {
  const remove = (at: KeyPath): void => {
    const [parent, last] = [valueAt(data, at.slice(0, -1)) as Container | undefined, at.at(-1)!];
    // Without its name, a step would go by its agent's, and might seem to be given twice.
    if (!parent || (last === "name" && typeof parent[last] === "string")) return;
    const key = keyAt(at);
    // An agent or a pipeline stays declared, so that its uses raise no second mistake.
    if (!key && typeof last === "string") parent[last] = { ...(at[0] === "pipelines" && { steps: [] }) };
    else if (last === "steps") parent[last] = [];
    else if (key?.required) remove(at.slice(0, -1));
    else delete parent[last];
  };
  if (issue.code !== "unrecognized_keys") return remove(issue.path as KeyPath);
  const mapping = valueAt(data, issue.path as KeyPath) as Container | undefined;
  for (const key of issue.keys) delete mapping?.[key];
}

function shown(value: unknown): string {
  if (Array.isArray(value)) return "a list";
  if (typeof value === "number" || typeof value === "boolean") return String(value);
  return typeof value === "string" ? quoted(value) : "a mapping";
}
