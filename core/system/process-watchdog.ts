// A program of its own: it ends a tree once the pipe from Archer closes. Archer writes the root's id to that pipe.
import { text } from "node:stream/consumers";
import { endTree } from "./process-end.ts";

const root = Number((await text(process.stdin)).trim().split("\n").at(-1)) || undefined;
await endTree({ marker: process.argv[2]!, root, politeSignal: process.argv[3] as NodeJS.Signals });
