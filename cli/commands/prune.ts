import { pruneRuns, type Env } from "../../core/history.ts";
import { ArcherError, plural } from "../../core/protocol/index.ts";
import { EXIT } from "../exit-codes.ts";
import { paint, print } from "../plain/output.ts";

const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };

export async function pruneCommand(olderThan: string, env: Env): Promise<number> {
  const [, count, unit] = /^(\d+(?:\.\d+)?) ?([smhdw])$/.exec(olderThan === "0" ? "0s" : olderThan) ?? [];
  if (!unit)
    throw new ArcherError("usage", `--older-than cannot be "${olderThan}".`, {
      cure: "Give a number and a unit, such as 12h, 30d or 4w.",
    });
  const { deleted, kept } = await pruneRuns(env, Number(count) * UNIT_MS[unit]!);
  print(
    ...deleted.map((id) => `Deleted ${id}`),
    ...kept.map(({ id, reason }) => paint("muted", `Kept ${id}: ${reason}`)),
  );
  print(`${plural(deleted.length, "finished run")} older than ${olderThan} deleted.`);
  return EXIT.done;
}
