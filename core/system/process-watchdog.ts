// A program of its own: it ends a tree once the pipe from Archer closes. Archer writes the root's id to that pipe.
import { writeFile } from "node:fs/promises";
import { text } from "node:stream/consumers";
import { endTree } from "./process-end.ts";
import { killWindowsTrees, windowsChildrenOf } from "./windows-processes.ts";

const root = Number((await text(process.stdin)).trim().split("\n").at(-1)) || undefined;
const [marker, politeSignal, lastKillFile, since] = process.argv.slice(2) as [string, NodeJS.Signals, string, string];
await endTree({ marker, root, politeSignal });
// Windows ends the root together with Archer, and leaves its children, such as the server under a `.cmd` shim.
if (root && process.platform === "win32") killWindowsTrees(windowsChildrenOf(root, Number(since)));
// Its time tells a resume until when an agent's command could change files. Without a run, its folder is not there.
await writeFile(lastKillFile, marker).catch(() => {});
