import { QuickPickItemKind, window, type Memento, type QuickPickItem } from "vscode";
import type { Archer } from "../../core/index.ts";
import type { RunOptions } from "../../core/protocol/index.ts";
import { withoutIcons } from "../text.ts";

export type Pipeline = Awaited<ReturnType<Archer["pipelines"]>>[number];

interface ChosenSteps {
  options: RunOptions;
  wantsMore: boolean;
  wantsPreview: boolean;
}

interface LastChoice {
  pipeline?: string;
  /** By pipeline. */
  skipped?: Record<string, string[]>;
  worktree?: boolean;
}

/** Asks for a pipeline and its steps, starting from what was chosen last in this folder. */
export class PipelinePicker {
  private readonly key: string;
  private readonly last: LastChoice;

  constructor(
    private readonly storage: Memento,
    directory: string,
  ) {
    this.key = `lastChoice:${directory}`;
    this.last = storage.get(this.key, {});
  }

  async pipeline(pipelines: Pipeline[], title: string): Promise<Pipeline | undefined> {
    const isLast = ({ name }: Pipeline): number => Number(name === this.last.pipeline);
    const items = pipelines
      .toSorted((a, b) => isLast(b) - isLast(a))
      .map((pipeline) => ({
        pipeline,
        label: withoutIcons(pipeline.name),
        description: withoutIcons(pipeline.description),
        detail: pipeline.steps.join(" › "),
      }));
    const options = { title, placeHolder: "Select a pipeline", ignoreFocusOut: true };
    return (await window.showQuickPick(items, options))?.pipeline;
  }

  async steps({ name, steps }: Pipeline): Promise<ChosenSteps | undefined> {
    const skipped = this.last.skipped?.[name] ?? [];
    const stepItems = steps.map((label) => ({ label, picked: !skipped.includes(label) }));
    const worktree = {
      label: "$(git-branch) In a worktree",
      description: "on a new branch, away from your checkout",
      picked: this.last.worktree,
    };
    const more = { label: "$(settings-gear) More options", description: "model, permissions, budget, attachments" };
    const preview = {
      label: "$(eye) Dry run first",
      description: "the steps, their models, and where each setting comes from",
    };
    const picked = await window.showQuickPick<QuickPickItem>(
      [...stepItems, { label: "", kind: QuickPickItemKind.Separator }, worktree, more, preview],
      {
        title: `Run PRD: ${withoutIcons(name)}`,
        placeHolder: "Press Enter to run these steps",
        canPickMany: true,
        ignoreFocusOut: true,
      },
    );
    if (!picked) return undefined;
    const skip = stepItems.filter((item) => !picked.includes(item)).map(({ label }) => label);
    const choice = { pipeline: name, worktree: picked.includes(worktree) };
    void this.storage.update(this.key, { ...choice, skipped: { ...this.last.skipped, [name]: skip } });
    return { options: { ...choice, skip }, wantsMore: picked.includes(more), wantsPreview: picked.includes(preview) };
  }
}
