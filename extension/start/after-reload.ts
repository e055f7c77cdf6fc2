import { Disposable } from "vscode";
import { isResumable, plural } from "../../core/protocol/index.ts";
import { Engine } from "../engine.ts";
import { notify } from "../failures.ts";
import type { Host } from "../host.ts";
import { quoted } from "../notifications.ts";
import type { LoadedRun } from "../runs/runs.ts";
import { resumeRun } from "./resume.ts";

const STORAGE_KEY = "liveRuns";

/** Notes which runs this window drives, and offers those that the last one did not see to their end. */
export function rememberLiveRuns(host: Host): Disposable {
  const {
    runs,
    context: { workspaceState: storage },
  } = host;
  const stored = (): string[] => storage.get(STORAGE_KEY, []);
  const forget = (id: string): void =>
    void storage.update(
      STORAGE_KEY,
      stored().filter((other) => other !== id),
    );

  // The old window's process may take a few seconds to let go of its runs.
  const awaited = new Set(stored());
  for (const id of awaited) runs.load(id).catch(() => forget(id));

  return Disposable.from(
    runs.onDidChange((changed) => {
      for (const run of changed) {
        if (!run.state || run.state.status === "running" || !awaited.delete(run.id)) continue;
        forget(run.id);
        if (isResumable(run.state)) offerResume(host, run as LoadedRun);
      }
    }),
    runs.onDidAttach(({ id, live }) => {
      awaited.delete(id);
      void storage.update(STORAGE_KEY, [...new Set([...stored(), id])]);
      void live?.ended.then(() => Engine.isShuttingDown || forget(id));
    }),
  );
}

function offerResume(host: Host, run: LoadedRun): void {
  const unsent = host.comments.unsent(run.id).length;
  const comments = unsent > 0 ? ` It keeps your ${plural(unsent, "unsent comment")}.` : "";
  notify("Warning", `${quoted(run.state)} was interrupted when the window closed.${comments}`, {
    Resume: async () => {
      const listener = host.runs.onDidAttach((attached) => attached === run && goOnUnasked(run));
      await resumeRun(host, run, {}).finally(() => listener.dispose());
    },
  });
}

/** One click has said that the run should go on, so an interrupted step does not ask again. */
function goOnUnasked({ live }: LoadedRun): void {
  const goOn = (): void => {
    for (const { kind, id } of live!.state.questions)
      if (kind === "recovery") live!.send({ type: "answer", question: id, answer: { choice: "continue" } });
  };
  goOn();
  live!.subscribe(({ type }) => type === "question.asked" && queueMicrotask(goOn));
}
