import {
  configError,
  configFiles,
  inspectConfig,
  mergeConfig,
  readStored,
  reinspect,
  saveStored,
} from "../../core/config/authoring/index.ts";
import type { Inspection, Mistake, Scope, StoredConfig, Where } from "../../core/config/authoring/index.ts";

/** One file, with the edits that are not saved yet. Without `text` there is neither a file nor a starter. */
export interface Draft {
  stored: StoredConfig;
  text?: string;
}

/** Both files are edited and checked together, as each may refer to the other. */
export class Drafts {
  private constructor(
    private readonly where: Where,
    readonly all: Draft[],
    public inspection: Inspection,
  ) {}

  static async open(where: Where): Promise<Drafts> {
    const stored = await Promise.all((await configFiles(where)).map(readStored));
    const all = stored.map((file) => ({ stored: file, text: file.text }));
    return new Drafts(where, all, await inspectConfig(where));
  }

  of(scope: Scope): Draft | undefined {
    return this.all.find(({ stored }) => stored.scope === scope);
  }

  get unsaved(): Draft[] {
    return this.all.filter(({ stored, text }) => text !== stored.text);
  }

  /** What a file says, and the config as it stands with that file on top. */
  viewOf(draft: Draft): { data: Inspection["files"][number]["data"]; config: Inspection["config"] } {
    const files = this.inspection.files.slice(0, this.all.indexOf(draft) + 1);
    return { data: files.at(-1)!.data, config: { ...this.inspection.config, ...mergeConfig(files) } };
  }

  mistakesIn({ stored }: Draft): Mistake[] {
    return this.inspection.mistakes.filter(({ path }) => path === stored.path);
  }

  change(draft: Draft, edit: (text: string) => string): void {
    draft.text = edit(draft.text ?? "");
    this.inspection = reinspect(this.inspection, ({ scope }) => this.of(scope)?.text ?? "");
  }

  async reload(draft: Draft): Promise<void> {
    draft.stored = await readStored(draft.stored);
    draft.text = draft.stored.text;
    await this.#inspect();
  }

  /** Saves nothing while an edited file has a mistake. */
  async save(): Promise<void> {
    await this.#inspect();
    const mistakes = this.unsaved.flatMap((draft) => this.mistakesIn(draft));
    if (mistakes.length > 0) throw configError(mistakes);
    for (const draft of this.unsaved) draft.stored = await saveStored(draft.stored, draft.text!);
  }

  async #inspect(): Promise<void> {
    this.inspection = await inspectConfig(this.where, ({ scope }) => this.of(scope)?.text ?? "");
  }
}
