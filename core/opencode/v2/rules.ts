import type { PermissionRule } from "@opencode/client";
import { READING } from "../agents.ts";
import type { Access } from "../driver.ts";

/** These wait for a person, act without a tool call that Archer sees, or outlast the step. */
const UNATTENDED = [
  "question",
  "execute",
  "opencode_*",
  "browser*",
  "websearch",
  "experimental_*",
  "*artifact*",
  "*schedule*",
  "*goal*",
];

/**
 * A session's rules override the configured ones, and its subagents copy them. Whatever acts is asked, so that it does
 * not run where Archer's plugin is missing. What the user's configuration denies stays denied.
 */
export function sessionRules(access: Access, configured: readonly PermissionRule[]): PermissionRule[] {
  // An exception to a deny comes after it.
  const firstDeny = configured.findIndex(({ effect }) => effect === "deny");
  const kept = configured
    .slice(firstDeny < 0 ? configured.length : firstDeny)
    .map((rule): PermissionRule => ({ ...rule, effect: rule.effect === "deny" ? "deny" : "ask" }));
  switch (access) {
    case "write":
      return [
        ...rules("ask", ["*"]),
        ...rules("allow", [...READING, "skill", "subagent"]),
        ...kept,
        ...rules("deny", UNATTENDED),
      ];
    case "read":
      return [
        ...rules("deny", ["*"]),
        ...rules("allow", READING),
        ...kept.filter(({ action }) => READING.includes(action)),
      ];
    case "none":
      return rules("deny", ["*"]);
    case "user":
      return [...rules("ask", ["shell"]), ...kept];
  }
}

function rules(effect: PermissionRule["effect"], actions: string[]): PermissionRule[] {
  return actions.map((action) => ({ action, resource: "*", effect }));
}
