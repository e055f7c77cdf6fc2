import { Uri, type TextDocument } from "vscode";
import { ArcherError } from "../../core/protocol/index.ts";
import { pickFolder } from "../folders.ts";
import type { Host } from "../host.ts";
import { realPath } from "../paths.ts";
import { setting } from "../settings.ts";
import { askToSave, unsavedFiles, unsavedIn } from "../unsaved.ts";
import { curesForNewRun } from "./cures.ts";
import { launch } from "./launch.ts";
import { pickOptions } from "./options-picker.ts";
import { PipelinePicker, type Pipeline } from "./pipeline-picker.ts";
import { pickPrd, prdFrom, type Prd } from "./prd-source.ts";
import { showPreview } from "./preview.ts";

/** What a lens in a config file sends. */
type Lens = { pipeline?: string; folder?: string };

/** They are read from disk, so the user may save their config first. Undefined when they call it off. */
async function pipelinesIn({ engine }: Host, directory: string): Promise<Pipeline[] | undefined> {
  if (!(await askToSave(unsavedFiles().filter(isConfig), "A run reads the config from disk."))) return undefined;
  return engine.use((archer) => archer.pipelines(directory));
}

function isConfig({ uri }: TextDocument): boolean {
  return /\/\.archer\/(config\.yaml|agents\/[^/]+)$/.test(uri.path);
}

function named(pipelines: Pipeline[], { pipeline }: Lens): Pipeline | undefined {
  const found = pipelines.find(({ name }) => name === pipeline);
  if (found || !pipeline) return found;
  throw new ArcherError("usage", `There is no pipeline ${pipeline}.`, { cure: "Save the config first." });
}

export async function dryRun(host: Host, lens: Lens = {}): Promise<void> {
  const directory = lens.folder ?? (await pickFolder());
  const pipelines = directory && (await pipelinesIn(host, directory));
  if (!pipelines) return;
  const picker = new PipelinePicker(host.context.workspaceState, directory);
  const pipeline = named(pipelines, lens) ?? (await picker.pipeline(pipelines, "Dry Run"));
  if (pipeline) await showPreview(host.engine, { directory, options: { pipeline: pipeline.name } });
}

/** A file comes from the editor's title or the explorer. */
export async function runPrd(host: Host, request: Uri | Lens = {}): Promise<void> {
  const { engine, context } = host;
  const [file, lens] = request instanceof Uri ? [request, {}] : [undefined, request];
  const directory = lens.folder ?? (await pickFolder(file));
  if (!directory) return;
  engine.warmUp(directory);
  const pipelines = await pipelinesIn(host, directory);
  if (!pipelines) return;

  const picker = new PipelinePicker(context.workspaceState, directory);
  const given = named(pipelines, lens);
  let prd: Prd | undefined;
  if (given?.needsPrd ?? true) {
    prd = file ? await prdFrom(file) : await pickPrd({ isOptional: !given });
    if (!prd) return;
  }
  const pipeline =
    given ??
    (await picker.pipeline(
      pipelines.filter(({ needsPrd }) => prd?.text || !needsPrd),
      "Run PRD",
    ));
  const steps = pipeline && (await picker.steps(pipeline));
  if (!steps) return;
  const chosen = { ...steps.options, mode: setting("permissionMode") };
  const options = steps.wantsMore ? await pickOptions("start", chosen, engine, directory) : chosen;
  if (!options) return;
  const start = { directory, prd: prd?.text || undefined, options };
  if (steps.wantsPreview && !(await showPreview(engine, start, { canStart: true }))) return;
  const unsaved = unsavedIn(directory).filter((document) => document !== prd?.document && !isConfig(document));
  if (!options.worktree && !(await askToSave(unsaved, "The agents see only what is on disk."))) return;
  const prdFile = prd?.document?.uri.scheme === "file" ? realPath(prd.document.uri.fsPath) : undefined;
  await launch(
    host,
    engine,
    (archer, cures) => archer.start({ ...start, prdFile, options: { ...options, ...cures }, interactive: true }),
    curesForNewRun,
  );
}
