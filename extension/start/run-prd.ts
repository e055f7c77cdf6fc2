import { Uri, window } from "vscode";
import { ArcherError } from "../../core/protocol/index.ts";
import { pickFolder } from "../folders.ts";
import type { Host } from "../host.ts";
import { realPath } from "../runs/workspace.ts";
import { setting } from "../settings.ts";
import { askToSave } from "../unsaved.ts";
import { curesForNewRun } from "./cures.ts";
import { launch } from "./launch.ts";
import { pickOptions } from "./options-picker.ts";
import { PipelinePicker } from "./pipeline-picker.ts";
import { pickPrd, prdIn, type Prd } from "./prd-source.ts";

/** A file comes from the editor's title or the explorer; the rest from a lens in a config file. */
type Request = Uri | { pipeline?: string; folder?: string | Uri } | undefined;

export async function runPrd(host: Host, request: Request): Promise<void> {
  const { engine, context } = host;
  const [file, { pipeline: named, folder } = {}] = request instanceof Uri ? [request] : [undefined, request];
  const directory =
    folder instanceof Uri
      ? folder.fsPath
      : (folder ?? (await pickFolder(file ?? window.activeTextEditor?.document.uri)));
  if (!directory) return;
  engine.warmUp(directory);

  const picker = new PipelinePicker(context.workspaceState, directory);
  const pipelines = await engine.use((archer) => archer.pipelines(directory));
  const given = pipelines.find(({ name }) => name === named);
  if (named && !given)
    throw new ArcherError("usage", `There is no pipeline ${named}.`, { cure: "Save the config first." });

  let prd: Prd | undefined;
  if (given?.needsPrd ?? true) {
    prd = file ? await prdIn(file, true) : await pickPrd({ isOptional: !given });
    if (!prd) return;
  }
  const pipeline = given ?? (await picker.pipeline(pipelines.filter(({ needsPrd }) => prd?.text || !needsPrd)));
  const steps = pipeline && (await picker.steps(pipeline));
  if (!steps) return;
  const chosen = { ...steps.options, mode: setting("permissionMode") };
  const options = steps.wantsMore ? await pickOptions("start", chosen, engine, directory) : chosen;
  if (!options) return;
  if (!options.worktree && !(await askToSave(directory, "The agents see only what is on disk.", prd?.document))) return;
  const prdFile = prd?.document?.uri.scheme === "file" ? realPath(prd.document.uri.fsPath) : undefined;
  await launch(
    host,
    engine,
    (archer, cures) =>
      archer.start({
        directory,
        prd: prd?.text || undefined,
        prdFile,
        options: { ...options, ...cures },
        interactive: true,
      }),
    curesForNewRun,
  );
}
