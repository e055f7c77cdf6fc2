import { durationMs } from "../../core/config/index.ts";
import { pruneRuns, type Env } from "../../core/history.ts";
import { ArcherError, plural } from "../../core/protocol/index.ts";
import { EXIT } from "../exit-codes.ts";
import { paint, print } from "../plain/output.ts";

export async function pruneCommand(olderThan: string, env: Env): Promise<number> {
  const age = olderThan === "0" ? 0 : durationMs(olderThan);
  if (Number.isNaN(age))
    throw new ArcherError("usage", `--older-than cannot be "${olderThan}".`, {
      cure: "Give a number and a unit, such as 12h, 30d or 4w.",
    });
  const { deleted, kept } = await pruneRuns(env, age);
  print(
    ...deleted.map((id) => `Deleted ${id}`),
    ...kept.map(({ id, reason }) => paint("muted", `Kept ${id}: ${reason}`)),
  );
  print(`${plural(deleted.length, "finished run")} older than ${olderThan} deleted.`);
  return EXIT.done;
}
