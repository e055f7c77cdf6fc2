// A program of its own: it ends a tree once the pipe from Archer closes. Archer writes the root's id to that pipe.
import { writeFile } from "node:fs/promises";
import { text } from "node:stream/consumers";
import { endTree } from "./process-end.ts";

const root = Number((await text(process.stdin)).trim().split("\n").at(-1)) || undefined;
const [marker, politeSignal, lastKillFile] = process.argv.slice(2) as [string, NodeJS.Signals, string];
await endTree({ marker, root, politeSignal });
// Its time tells a resume until when an agent's command could change files. Without a run, its folder is not there.
await writeFile(lastKillFile, marker).catch(() => {});
