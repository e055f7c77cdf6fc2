import type { DirtyFile } from "../git/index.ts";
import type { UncommittedReason } from "../protocol/index.ts";
import type { RunContext } from "./context.ts";

/** Keeps the state's list of files that stay uncommitted true. `written` are the files of the step at hand. */
export function noteUncommitted(
  { recorder }: RunContext,
  dirty: DirtyFile[],
  written: ReadonlySet<string> = new Set(),
): void {
  const { uncommitted, steps } = recorder.state;
  const pending = new Set(steps.flatMap((step) => step.written));
  const wroteInside = (folder: string): boolean =>
    written.has(folder) || [...written].some((file) => file.startsWith(`${folder}/`));
  const fresh: Record<Exclude<UncommittedReason, "check">, string[]> = { user: [], submodule: [] };
  for (const { path, isRepository } of dirty) {
    if (isRepository && wroteInside(path)) {
      if (uncommitted[path] !== "submodule") fresh.submodule.push(path);
    } else if (!Object.hasOwn(uncommitted, path) && !pending.has(path)) fresh.user.push(path);
  }
  for (const reason of ["user", "submodule"] as const) {
    if (fresh[reason].length > 0) recorder.emit({ type: "files.uncommitted", reason, files: fresh[reason] });
  }
  const stillDirty = new Set(dirty.map(({ path }) => path));
  const settled = Object.keys(uncommitted).filter((path) => !stillDirty.has(path));
  if (settled.length > 0) recorder.emit({ type: "files.settled", files: settled });
}
