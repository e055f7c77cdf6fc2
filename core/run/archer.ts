import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { createOpenCode, type Installation } from "../opencode/index.ts";
import type { PipelineSummary } from "../pipeline/index.ts";
import {
  ArcherError,
  findStep,
  losesFolder,
  type ChangeRequest,
  type GateQuestion,
  type Launch,
  type ModelInfo,
  type RunState,
} from "../protocol/index.ts";
import { loadRun } from "../runs/index.ts";
import type { Services } from "./context.ts";
import type { Diagnosis } from "./doctor.ts";
import type { Run } from "./live-run.ts";
import type { Preview } from "./setup/preview.ts";
import type { ResumeRequest } from "./setup/resume.ts";
import type { StartRequest } from "./setup/start.ts";

const SPAWN_WAIT_MS = 50;

const engine = (): Promise<typeof import("./engine.ts")> => import("./engine.ts");

export interface ArcherOptions extends Omit<Services, "opencode"> {
  opencodePath?: string;
}

/** A host's way to runs. It owns one OpenCode server, for any number of runs and folders. */
export class Archer {
  private readonly services: Services;
  private readonly live = new Set<Run>();
  /** Runs whose folders go after a success, once the host has finished showing them. */
  private readonly unkept = new Set<string>();

  constructor({ opencodePath, ...services }: ArcherOptions) {
    this.services = { ...services, opencode: createOpenCode({ env: services.env, path: opencodePath }) };
  }

  installation(): Promise<Installation> {
    return this.services.opencode.installation();
  }

  async warmUp(directory: string): Promise<void> {
    const { repositoryRoot } = await this.engineWithServer();
    await this.services.opencode.warmUp((await repositoryRoot(directory, this.services.env)) ?? directory);
  }

  async models(directory: string): Promise<ModelInfo[]> {
    const { repositoryRoot } = await engine();
    return this.services.opencode.models((await repositoryRoot(directory, this.services.env)) ?? directory);
  }

  async pipelines(directory: string): Promise<PipelineSummary[]> {
    return (await engine()).pipelinesFor(directory, this.services.env);
  }

  /** What `start` would do. It starts no server. */
  async preview({ directory, prd, options }: Omit<StartRequest, "interactive">): Promise<Preview> {
    const { env } = this.services;
    const { openCheckout, previewRun } = await engine();
    return previewRun(await openCheckout(directory, env), env, { prd, options, needsPrd: prd !== undefined });
  }

  /** After a `dirty-tree` or `missing-models` refusal, a host can offer the option that cures it and call again. */
  async start(request: StartRequest): Promise<Run> {
    const { startRun } = await this.engineWithServer();
    return this.adopt(await startRun(this.services, request));
  }

  async resume(id: string, request: ResumeRequest, changes?: ChangeRequest): Promise<Run> {
    const { resumeRun } = await this.engineWithServer();
    return this.adopt(await resumeRun(this.services, id, request, changes));
  }

  /** Adds a step to a run that has ended. */
  requestChanges(id: string, changes: ChangeRequest): Promise<Run> {
    return this.resume(id, { options: {}, interactive: true }, changes);
  }

  async sessionInterface(state: RunState, step: string): Promise<Launch> {
    const session = findStep(state, step)?.session;
    if (!session) throw new ArcherError("refused", `${step} has no OpenCode session.`);
    // A parallel step's worktree is gone once its commit is merged.
    const directory =
      [session.directory, state.repository.directory].find((folder) => existsSync(folder)) ?? state.repository.root;
    return this.services.opencode.interfaceFor({ id: session.id, directory });
  }

  takeOverInterface(state: RunState, { reviewedStep }: GateQuestion): Promise<Launch> {
    const reviewed = reviewedStep === undefined ? undefined : findStep(state, reviewedStep);
    const { directory } = state.repository;
    const model = state.plan.settings.interactiveModel ?? reviewed?.model ?? state.plan.fixer.model;
    const id = reviewed?.session?.directory === directory ? reviewed.session.id : undefined;
    return this.services.opencode.interfaceFor({ id, directory }, { model });
  }

  async doctor(directory: string): Promise<Diagnosis[]> {
    return (await engine()).diagnose(this.services, directory);
  }

  /** Stops the live runs and ends the server. It starts again when it is needed. */
  async close(): Promise<void> {
    for (const run of this.live) run.send({ type: "stop" });
    await Promise.all([...this.live].map(({ ended }) => ended));
    await this.services.opencode.close();
    for (const id of this.unkept) {
      this.unkept.delete(id);
      const state = await loadRun(this.services.env, id);
      if (losesFolder(state)) await (await engine()).deleteRun(this.services.env, state);
    }
  }

  private adopt(run: Run): Run {
    this.live.add(run);
    void run.ended.then(() => this.live.delete(run));
    if (!run.state.plan.settings.keepRunDir) this.unkept.add(run.state.id);
    return run;
  }

  /** The server takes longest, so its process comes first. If that fails, it fails again where it is needed. */
  private async engineWithServer(): ReturnType<typeof engine> {
    const spawned = this.services.opencode.spawn().catch(() => {});
    // A program whose version has to be asked for holds up nothing.
    await Promise.race([spawned, sleep(SPAWN_WAIT_MS, undefined, { ref: false })]);
    return engine();
  }
}
