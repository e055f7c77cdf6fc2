import { rm, writeFile } from "node:fs/promises";
import { dirtyFiles, openCheckout, requireMergeTree, type Checkout } from "../../git/index.ts";
import { FORMAT_VERSION, type Plan, type RunOptions } from "../../protocol/index.ts";
import { createPrivateFolder, lockCheckout, newRunId, Recorder, RunFiles } from "../../runs/index.ts";
import { preloadScanner } from "../../secrets/index.ts";
import { ifExists } from "../../system/files.ts";
import type { Env } from "../../system/home.ts";
import { currentOwner } from "../../system/process-owner.ts";
import { storeAttachments } from "../attachments.ts";
import { workspaceOf, type RunContext, type Services } from "../context.ts";
import { LiveRun } from "../live-run.ts";
import { refuseEditableInstall } from "../parallel/editable-install.ts";
import { openRunWorktree } from "../parallel/run-worktree.ts";
import { runWorktreePath, worktreesFolder } from "../parallel/worktree-paths.ts";
import { filesToInclude, includeFiles } from "./dirty-tree.ts";
import { withOfferedModels } from "./models.ts";
import { previewRun, type Preview } from "./preview.ts";

export interface StartRequest {
  directory: string;
  prd?: string;
  /** Where the PRD lies. That file alone does not make the tree dirty. */
  prdFile?: string;
  options: RunOptions;
  /** Whether someone can answer a question. */
  interactive: boolean;
}

/** Rejects, having paid and changed nothing, unless everything that can be checked beforehand is in order. */
export async function startRun(services: Services, request: StartRequest): Promise<LiveRun> {
  const { env, opencode } = services;
  const { interactive } = request;
  const options = interactive ? request.options : { ...request.options, humanReview: false };
  const origin = await openCheckout(request.directory, env);
  // The server takes longest, so all else is checked while it starts. Its failure is met again below.
  opencode.warmUp(origin.root).catch(() => {});
  const id = newRunId(Date.now());
  const files = new RunFiles(env, id);
  let unlock = options.worktree ? (): void => {} : lockCheckout(origin.gitDir, id);
  try {
    const dirty = options.worktree ? Promise.resolve([]) : dirtyFiles(origin.git);
    // What the preview finds wrong is the better explanation.
    dirty.catch(() => {});
    const preview = await previewRun(origin, env, { prd: request.prd, options, needsPrd: true });
    const included = await filesToInclude(origin, await dirty, preview.plan, request);
    await checkWorktreeNeeds(origin, env, preview.plan, options);
    void preloadScanner();
    const mode = options.mode ?? "off";
    const plan = await withOfferedModels(opencode, origin.root, preview.plan, {
      remaining: (all) => all,
      mode,
      substitute: options.substituteModel,
    });

    await createRunFolder(files, preview);
    if (options.worktree || hasWritingGroup(plan)) await createPrivateFolder(worktreesFolder(env));
    const workspace = options.worktree
      ? await openRunWorktree(origin, runWorktreePath(env, id, origin.root), `archer/${id}`, preview.head)
      : workspaceOf(origin, preview.branch);
    if (options.worktree) unlock = lockCheckout(workspace.gitDir, id);
    const { title, checks, criteria, baseRef, base, head: start, prd, attachments, identity, gitAliases } = preview;
    const repository = {
      root: origin.root,
      directory: workspace.root,
      branch: workspace.branch!,
      baseRef,
      base,
      start,
    };
    const [recorder, firstEvent] = Recorder.create(files, {
      type: "run.started",
      version: FORMAT_VERSION,
      id,
      title,
      owner: currentOwner(),
      repository,
      plan,
      mode,
      checks,
      deniedChecks: preview.deniedChecks,
      criteria,
    });
    recorder.broken.throwIfAborted();
    const begin = async (run: RunContext): Promise<void> => {
      await includeFiles(run, included);
      for (const text of preview.notices) recorder.emit({ type: "notice", tone: "plain", text });
    };
    return new LiveRun({
      ...services,
      recorder,
      firstEvent,
      files,
      interactive,
      gates: interactive,
      prd,
      attachments,
      origin,
      workspace,
      identity,
      gitAliases,
      begin,
      unlock,
    });
  } catch (error) {
    unlock();
    await ifExists(rm(files.folder, { recursive: true, force: true }));
    throw error;
  }
}

async function checkWorktreeNeeds(origin: Checkout, env: Env, plan: Plan, options: RunOptions): Promise<void> {
  if (hasWritingGroup(plan)) await requireMergeTree(origin.git, "Merging parallel steps");
  if ((options.worktree || hasWritingGroup(plan)) && plan.settings.worktree.setup === undefined)
    await refuseEditableInstall(origin, env);
}

function hasWritingGroup({ steps }: Plan): boolean {
  return steps.some((step) => step.kind === "agent" && step.group !== undefined && !step.readOnly);
}

async function createRunFolder(files: RunFiles, { prd, customPrompts, attachments }: Preview): Promise<void> {
  await files.create();
  const prompts = Object.entries(customPrompts).map(([agent, text]) => writeFile(files.prompt(agent), text));
  await Promise.all([writeFile(files.file("prd.md"), prd), storeAttachments(files, attachments), ...prompts]);
}
