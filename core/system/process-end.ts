import { setTimeout as sleep } from "node:timers/promises";
import { listProcesses, startOf } from "./process-table.ts";
import { killWindowsTrees } from "./windows-processes.ts";

/** The processes that have `marker` as a variable in their environment, those of `root`, and their descendants. */
export interface Tree {
  marker: string;
  /** The first process, which leads its own group. It must be left out once it has ended, as its id is then free. */
  root?: number;
  /** Narrows it to the processes that also have one of these `NAME=value` in their environment. */
  part?: string[];
  /** How they are asked to end. */
  politeSignal?: NodeJS.Signals;
}

const POLITE_MS = 2000;
/** A process that is stuck in the kernel outlasts any signal. */
const FORCED_MS = 2000;

/** Asks the processes to end, and kills those that are still there after `graceMs`. */
export async function endTree(tree: Tree, graceMs = POLITE_MS): Promise<void> {
  if (process.platform === "win32") return killWindowsTrees(tree.root ? [tree.root] : []);
  const forceAt = performance.now() + graceMs;
  let members = membersOf(tree, new Set(tree.root ? [tree.root] : []));
  // Each round also finds what the members of the last one started meanwhile.
  while (members.size > 0 && performance.now() < forceAt + FORCED_MS) {
    const isForced = performance.now() >= forceAt;
    for (const pid of members) signal(pid, isForced ? "SIGKILL" : (tree.politeSignal ?? "SIGTERM"));
    await untilGone([...members], isForced ? forceAt + FORCED_MS : forceAt);
    members = membersOf(tree, members);
  }
}

async function untilGone(pids: number[], deadline: number): Promise<void> {
  for (let pause = 1; performance.now() < deadline && pids.some(startOf); pause = Math.min(pause + 1, 50)) {
    await sleep(pause);
  }
}

/** `known` are the members of a moment ago: one that has lost its parent since is still a member. */
function membersOf({ marker, part = [""] }: Tree, known: ReadonlySet<number>): Set<number> {
  const processes = listProcesses().filter(({ pid }) => pid !== process.pid);
  const isMarked = (text: string): boolean => text.includes(`${marker}=`) && part.some((mark) => text.includes(mark));
  const seeds = processes.filter(({ pid, environment }) => isMarked(environment) || known.has(pid));
  const members = new Set(seeds.map(({ pid }) => pid));
  // A set's iterator also visits what is added on the way.
  for (const member of members) {
    for (const { pid, parent, group } of processes) if (parent === member || group === member) members.add(pid);
  }
  return members;
}

function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name);
  } catch {
    // It has ended by itself, or it runs as another user.
  }
}
