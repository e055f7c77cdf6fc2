import { oneLine, type ProblemCode } from "../protocol/index.ts";
import type { Answer, Fault } from "./driver.ts";
import { withoutKeys } from "./keys.ts";
import type { TurnResult } from "./port.ts";

type Failure = Extract<TurnResult, { outcome: "failed" }>;

interface FaultKind {
  statuses: number[];
  /** Tried on OpenCode's name for the error, followed by its message. */
  pattern: RegExp;
  code: ProblemCode;
  retry: Failure["retry"];
  cause: string;
  cure: string;
}

const OTHER_MODEL = "go on with another model (--model).";

const FAULT_KINDS: FaultKind[] = [
  {
    statuses: [413],
    pattern: /context.?(overflow|length|window)|prompt is too long|too large to compact|^compaction/i,
    code: "model",
    retry: "new-session",
    cause: "ran out of context",
    cure: `Attach less, split the PRD, or ${OTHER_MODEL}`,
  },
  {
    statuses: [402],
    pattern: /^provider\.quota|insufficient.(quota|credits|balance)|credit balance/i,
    code: "model",
    retry: "never",
    cause: "has no credit left",
    cure: `Top up the account, or ${OTHER_MODEL}`,
  },
  {
    statuses: [401, 403],
    pattern: /^(ProviderAuth|provider\.auth)|api key is missing/i,
    code: "no-login",
    retry: "never",
    cause: "refused the login",
    cure: `Log in with \`opencode auth login\`, or ${OTHER_MODEL}`,
  },
  {
    statuses: [404],
    pattern: /^provider\.no-route|model.?not.?found|(model|variant) unavailable/i,
    code: "model",
    retry: "never",
    cause: "is not available",
    cure: "Choose one that `opencode models` lists, with --model.",
  },
  {
    statuses: [429],
    pattern: /rate.?limit/i,
    code: "model",
    retry: "same-session",
    cause: "is rate limited",
    cure: `Wait and resume, or ${OTHER_MODEL}`,
  },
];

export function failure(
  code: ProblemCode,
  message: string,
  cure: string | undefined,
  retry: Failure["retry"],
): Failure {
  return { outcome: "failed", problem: { code, message, cure }, retry };
}

/** A failure of the model that another try may get past. */
export function modelFailure(message: string): Failure {
  return failure("model", message, `Resume to try again, or ${OTHER_MODEL}`, "same-session");
}

/** Whether a turn succeeded. OpenCode calls it a success as soon as the model stops. */
export function resultOf({ text, finish, fault }: Answer, model: string): TurnResult {
  if (fault) return failureOf(fault, model);
  if (finish === "length") return modelFailure(`The answer of ${model} was cut off by its output limit.`);
  if (finish !== "stop")
    return modelFailure(`${model} stopped before its answer was complete (${finish ?? "no reason"}).`);
  if (!text.trim()) return modelFailure(`${model} gave an empty answer.`);
  return { outcome: "answered", text: text.trim() };
}

function failureOf({ name, message, status = 0 }: Fault, model: string): Failure {
  const said = oneLine(withoutKeys(message.replaceAll(/^\s+at .*$/gm, "")), 500) || name;
  const kind = FAULT_KINDS.find(
    ({ statuses, pattern }) => statuses.includes(status) || pattern.test(`${name} ${said}`),
  );
  if (!kind) return modelFailure(`${model} failed${status ? ` (${status})` : ""}: ${said}`);
  return failure(kind.code, `${model} ${kind.cause}: ${said}`, kind.cure, kind.retry);
}
