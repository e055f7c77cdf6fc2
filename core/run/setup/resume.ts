import { readFile } from "node:fs/promises";
import { positionOn, readGitSettings } from "../../git/index.ts";
import { amendPlan } from "../../pipeline/index.ts";
import { criteriaOf } from "../../proof/index.ts";
import {
  ArcherError,
  findStep,
  isSettled,
  type ChangeRequest,
  type Plan,
  type RunOptions,
} from "../../protocol/index.ts";
import { preloadScanner } from "../../secrets/index.ts";
import { currentOwner } from "../../system/process-owner.ts";
import { replaceFile } from "../../system/replace-file.ts";
import { storedAttachments } from "../attachments.ts";
import { isAgentStep, type Services } from "../context.ts";
import { addChangesStep } from "../follow-ups.ts";
import { LiveRun } from "../live-run.ts";
import { budgetExcess } from "../step/budget.ts";
import { withOfferedModels } from "./models.ts";
import { checkPrd, titleOf } from "./prd.ts";
import { projectCommandNotices } from "./preview.ts";
import { openStoredRun } from "./stored-run.ts";

export interface ResumeRequest {
  /** Where the user is. Another repository than the run's is refused. */
  directory?: string;
  /** An amended PRD. */
  prd?: string;
  options: RunOptions;
  interactive: boolean;
}

/** Goes on with the frozen pipeline, and then with the changes that the user asks for, if any. */
export async function resumeRun(
  services: Services,
  id: string,
  request: ResumeRequest,
  changes?: ChangeRequest,
): Promise<LiveRun> {
  const { options, interactive } = request;
  const amendedPrd = request.prd === undefined ? undefined : checkPrd(request.prd, { required: true });
  const stored = await openStoredRun(services.env, id, request.directory);
  const { recorder, files, origin, workspace } = stored;
  try {
    const { state } = recorder;
    services.opencode.warmUp(workspace.root).catch(() => {});
    if (changes && state.status !== "completed") {
      throw new ArcherError("refused", `Run ${state.id} has steps left.`, {
        cure: "Resume it first, and ask for changes when it has ended.",
      });
    }
    await positionOn(workspace, workspace.branch);
    const amended = amendPlan(state.plan, options);
    const needsModel = changes || state.steps.some((step) => !isSettled(step) && !step.answered);
    const excess = needsModel && budgetExcess({ usage: state.usage, plan: amended });
    if (excess) throw excess;
    const [attachments, gitSettings, storedPrd] = await Promise.all([
      storedAttachments(files),
      readGitSettings(origin.git),
      readFile(files.file("prd.md"), "utf8"),
    ]);
    if (
      amendedPrd !== undefined &&
      amendedPrd !== storedPrd &&
      !state.steps.some((step) => isAgentStep(step) && !isSettled(step) && !step.answered)
    ) {
      throw new ArcherError("refused", `No step of run ${state.id} is left to read a new PRD.`, {
        cure: `Start a new run with it, or first go back with \`archer rewind ${state.id} <step>\`.`,
      });
    }
    void preloadScanner();
    const mode = options.mode ?? state.mode;
    const remaining = (all: Plan): Plan => {
      const steps = all.steps.filter(({ name }) => !isSettled(findStep(state, name)!));
      return { ...all, steps: changes ? [all.fixer] : steps };
    };
    const plan = await withOfferedModels(services.opencode, workspace.root, amended, {
      remaining,
      mode,
      substitute: options.substituteModel,
    });

    const prd = amendedPrd ?? storedPrd;
    const amendment = prd === storedPrd ? {} : { title: titleOf(prd), criteria: criteriaOf(prd) };
    if (prd !== storedPrd) {
      replaceFile(files.log(`prd-${state.sequence}.md`), storedPrd);
      replaceFile(files.file("prd.md"), prd);
    }
    const firstEvent = recorder.record({ type: "run.resumed", owner: currentOwner(), plan, mode, ...amendment });
    recorder.broken.throwIfAborted();
    const begin = (): void => {
      if (changes) addChangesStep(recorder, changes);
      for (const text of projectCommandNotices(plan)) recorder.emit({ type: "notice", tone: "plain", text });
    };
    const gates = interactive && options.humanReview !== false;
    return new LiveRun({
      ...services,
      ...stored,
      ...gitSettings,
      firstEvent,
      interactive,
      gates,
      prd,
      attachments,
      begin,
    });
  } catch (error) {
    recorder.close();
    stored.unlock();
    throw error;
  }
}
