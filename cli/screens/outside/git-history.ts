import { execa } from "execa";
import type { Env } from "../../../core/history.ts";
import { ArcherError, type Repository } from "../../../core/protocol/index.ts";
import { clean, remembered, theme, type Screen } from "../kit/index.ts";
import { runHere } from "./run-here.ts";

const LOG = ["log", "--graph", "--decorate", "--stat"];
const MOST_COMMITS = 100;

/** lazygit, else git's log. The log is shown in a dialog, since a pager may quit before anyone has read it. */
export async function showGitHistory(screen: Screen, { directory, branch }: Repository, env: Env): Promise<void> {
  const { failed } = await execa("lazygit", ["--version"], { env, stdio: "ignore", reject: false });
  if (!failed) return runHere(screen, { file: "lazygit", args: [], cwd: directory }, env);
  const args = [...LOG, "--no-color", `--max-count=${MOST_COMMITS}`, `refs/heads/${branch}`, "--"];
  const log = await execa("git", ["-c", "core.quotePath=false", ...args], { cwd: directory, env, reject: false });
  if (log.failed) throw new ArcherError("git", log.stderr || (log.shortMessage ?? "git log failed"));
  await screen.ask<void>((close) => ({
    title: `git ${LOG.join(" ")}`,
    width: 120,
    body: remembered(() => clean(log.stdout).split("\n").map(coloured)),
    keys: [{ keys: ["escape", "q", "g", "enter", "ctrl+c"], label: "close", run: () => close() }],
  }));
}

function coloured(line: string): string {
  return line
    .replace(/(?<= \| +\d+ )(\+*)(-*)$/, (_, added: string, removed: string) => theme.good(added) + theme.bad(removed))
    .replace(/(?<=^[ *|/\\]+)commit [\da-f]{40,}.*/, theme.warning);
}
