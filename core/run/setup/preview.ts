import { loadConfig } from "../../config/index.ts";
import {
  findBase,
  ignoredAmong,
  listBranches,
  positionOf,
  readGitSettings,
  refuseUnfinishedOperation,
  type Base,
  type Checkout,
  type GitSettings,
} from "../../git/index.ts";
import type { Attachment } from "../../opencode/index.ts";
import { denialOf, loadPolicy } from "../../permissions/index.ts";
import { resolvePlan, type Resolved } from "../../pipeline/index.ts";
import { criteriaOf, findChecks } from "../../proof/index.ts";
import { ArcherError, type Plan, type RunOptions } from "../../protocol/index.ts";
import type { Env } from "../../system/home.ts";
import { readAttachments } from "../attachments.ts";
import { checkPrd, titleOf } from "./prd.ts";

/** What a run would do, as far as that can be known without OpenCode. */
export interface Preview extends Resolved, Base, GitSettings {
  root: string;
  branch: string;
  head: string;
  prd: string;
  title: string;
  criteria: string[];
  checks: string[];
  deniedChecks: string[];
  attachments: Attachment[];
  notices: string[];
}

export async function previewRun(
  checkout: Checkout,
  env: Env,
  request: { prd?: string; options: RunOptions; needsPrd: boolean },
): Promise<Preview> {
  const { git, root } = checkout;
  refuseUnfinishedOperation(checkout);
  const [config, { branch, commit: head }, gitSettings, branches] = await Promise.all([
    loadConfig({ env, root }),
    positionOf(git),
    readGitSettings(git),
    listBranches(git),
  ]);
  const resolved = resolvePlan(config, request.options);
  const { settings } = resolved.plan;
  const prd = checkPrd(request.prd, { required: request.needsPrd && resolved.needsPrd });
  if (!branch && !request.options.worktree) {
    throw new ArcherError("repository", "HEAD is detached, so there is no branch to commit on.", {
      cure: "Make one with `git switch -c <name>`.",
    });
  }
  const [base, { attachments, skipped }, checks] = await Promise.all([
    findBase(git, branches, settings.baseRef, { branch, commit: head }),
    readAttachments(root, settings.attachments),
    settings.checks?.map(({ value }) => value) ?? findChecks(root, env, (folders) => ignoredAmong(git, folders)),
  ]);
  const policy = loadPolicy(root, { env, gitAliases: gitSettings.gitAliases, ...settings.permissions });
  for (const { purpose, command } of settings.projectCommands) {
    const denial = denialOf(command, policy, { mayInstall: purpose === "setup" });
    if (!denial) continue;
    throw new ArcherError("config", `The project's ${purpose} command \`${command}\` is denied: ${denial}.`, {
      cure: "Change it in .archer/config.yaml.",
    });
  }
  const denied = (settings.checks ? [] : checks).flatMap((command) => {
    const denial = denialOf(command, policy, { mayInstall: false });
    return denial ? { command, notice: `The check \`${command}\` is not run: ${denial}` } : [];
  });
  const deniedChecks = denied.map(({ command }) => command);
  const allowedChecks = checks.filter((command) => !deniedChecks.includes(command));
  return {
    ...resolved,
    ...base,
    ...gitSettings,
    root,
    branch: branch ?? "HEAD",
    head,
    prd,
    title: titleOf(prd) ?? `Review of ${branch ?? "HEAD"}`,
    criteria: criteriaOf(prd),
    checks: [...new Set(allowedChecks)],
    deniedChecks,
    attachments,
    notices: [
      ...projectCommandNotices(resolved.plan),
      ...checkNotices(resolved.plan, allowedChecks),
      ...denied.map(({ notice }) => notice),
      ...skipped.map((fault) => `Not attached: ${fault}`),
    ],
  };
}

export function projectCommandNotices({ settings }: Plan): string[] {
  return settings.projectCommands.map(
    ({ purpose, command }) => `The project's config gives this ${purpose} command: ${command}`,
  );
}

function checkNotices({ settings }: Plan, checks: string[]): string[] {
  if (settings.checks) return [];
  return [
    checks.length > 0
      ? `Checks found in the repository: ${checks.join(", ")}`
      : "No checks found in the repository. List yours under `checks:` in .archer/config.yaml.",
  ];
}
