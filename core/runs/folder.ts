import { randomInt } from "node:crypto";
import { existsSync, readdirSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { ArcherError, formatDate, formatTime, listSome } from "../protocol/index.ts";
import { archerHome, type Env } from "../system/home.ts";

const RUN_ID = /^\d{8}-\d{6}-[a-z0-9]{4}$/;

/** Where each file of a run lies. */
export class RunFiles {
  readonly folder: string;

  constructor(env: Env, id: string) {
    this.folder = runFolder(env, id);
  }

  file(name: "prd.md" | "events.jsonl" | "metadata.json" | "SUMMARY.md" | "findings.sarif" | "PR.md"): string {
    return join(this.folder, name);
  }

  report(step: string): string {
    return join(this.folder, "reports", `${step}.md`);
  }

  diff(step: string, kind: "pre" | "full" | "conflict"): string {
    return join(this.folder, "diffs", `${step}.${kind}.diff`);
  }

  log(name: string): string {
    return join(this.folder, "logs", name);
  }

  /** An agent's own prompt, as it was at the start. */
  prompt(agent: string): string {
    return join(this.folder, "prompts", `${agent}.md`);
  }

  /** The tree as it was when a step's shell command, or a gate, began. It is there only until that ends. */
  snapshot(step: string): string {
    return join(this.scratch, `${step}.snapshot.json`);
  }

  /** An attachment as it was at the start, or the list of them all. */
  attachment(name: number | "index.json"): string {
    return join(this.folder, "attachments", String(name));
  }

  /** A file that a parallel step wrote and that git ignores. */
  rescued(path: string): string {
    return join(this.folder, "ignored", path);
  }

  get stopRequest(): string {
    return join(this.scratch, "stop");
  }

  get scratch(): string {
    return join(this.folder, "scratch");
  }

  async create(): Promise<void> {
    await createPrivateFolder(join(this.folder, ".."));
    await mkdir(this.folder, { mode: 0o700 });
    await Promise.all(
      ["reports", "diffs", "logs", "prompts", "attachments", "scratch"].map((name) => mkdir(join(this.folder, name))),
    );
  }
}

export function runsFolder(env: Env): string {
  return join(archerHome(env), "runs");
}

export function runFolder(env: Env, id: string): string {
  return join(runsFolder(env), id);
}

export async function createPrivateFolder(folder: string): Promise<void> {
  const isNew = await mkdir(folder, { recursive: true, mode: 0o700 });
  // The home folder can itself be a repository.
  if (isNew) await writeFile(join(folder, ".gitignore"), "*\n");
}

export function newRunId(now: number): string {
  const stamp = `${formatDate(now).slice(0, 10).replaceAll("-", "")}-${formatTime(now).replaceAll(":", "")}`;
  return `${stamp}-${randomInt(36 ** 4)
    .toString(36)
    .padStart(4, "0")}`;
}

export function runIds(env: Env): string[] {
  const folder = runsFolder(env);
  return existsSync(folder) ? readdirSync(folder).filter((name) => RUN_ID.test(name)) : [];
}

export function findRunId(env: Env, part: string): string {
  const matches = part === "" ? [] : runIds(env).filter((id) => id.includes(part));
  if (matches.length === 1) return matches[0]!;
  if (matches.length === 0) {
    throw new ArcherError("usage", `No run has "${part}" in its id.`, { cure: "`archer runs` lists them." });
  }
  throw new ArcherError("usage", `"${part}" fits several runs: ${listSome(matches.toReversed(), 5)}.`, {
    cure: "Give more of the id.",
  });
}
