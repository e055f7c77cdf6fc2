import { readFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import type { ReportedFinding } from "../protocol/index.ts";
import type { Script, ToolCall, Turn } from "./scripted-model.ts";

/** Long enough to see what an agent is doing. */
const TURN_MS = 60;

/** Without `from`, `to` is the whole of a new file. */
export interface Edit {
  file: string;
  from?: string;
  to: string;
}

/** What an agent does in answer to one prompt. */
export interface Scene {
  reads: string[];
  tasks: { todo: string; edits?: Edit[]; command?: string }[];
  /** Asked for after the edits, so that its line numbers are true. */
  report(stage: Stage): string;
}

/** The sample repository as it is now. The user may have edited it, or left steps out. */
export interface Stage {
  read: (file: string) => string;
  /** `file:line` of the first line with this text. */
  cite(file: string, text: string): string;
}

/** Plays the scene that `choose` picks for each prompt, one turn per request. */
export function scriptOf(root: string, choose: (stage: Stage, prompt: string) => Scene): Script {
  const read = (file: string): string => (existsSync(join(root, file)) ? readFileSync(join(root, file), "utf8") : "");
  const lineOf = (file: string, text: string): number =>
    read(file)
      .split("\n")
      .findIndex((line) => line.includes(text)) + 1;
  const stage: Stage = { read, cite: (file, text) => `${file}:${lineOf(file, text)}` };
  let turns: Iterator<Turn, undefined> | undefined;
  return ({ body, last, tools }) => {
    if (body.messages.at(-1)?.role === "user") turns = turnsOf(choose(stage, last), stage, root, tools);
    return { ...turns?.next().value, delayMs: TURN_MS };
  };
}

function* turnsOf(scene: Scene, stage: Stage, root: string, offered: string[]): Generator<Turn, undefined> {
  const todoTool = offered.find((name) => name.startsWith("todo") && name !== "todoread");
  const progress = (active: number): ToolCall[] => {
    const todos = scene.tasks.map(({ todo }, index) => {
      const status = index < active ? "completed" : index === active ? "in_progress" : "pending";
      return { content: todo, status, priority: "medium" };
    });
    return todoTool && todos.length > 1 ? [[todoTool, { todos }]] : [];
  };
  const callFor = ({ file, from, to }: Edit): ToolCall[] => {
    const filePath = join(root, file);
    if (from === undefined) return [["write", { filePath, content: to }]];
    const applies = stage.read(file).includes(from) && !stage.read(file).includes(to);
    return applies ? [["edit", { filePath, oldString: from, newString: to }]] : [];
  };

  const reads = scene.reads.filter(stage.read).map((file): ToolCall => ["read", { filePath: join(root, file) }]);
  if (reads.length > 0) yield { tools: reads };
  for (const [index, { todo, edits = [], command }] of scene.tasks.entries()) {
    const run: ToolCall[] = command ? [["bash", { command, description: todo }]] : [];
    const tools = [...progress(index), ...edits.flatMap(callFor), ...run];
    if (tools.length > 0) yield { tools };
  }
  const finished = progress(scene.tasks.length);
  if (finished.length > 0) yield { tools: finished };
  yield { text: scene.report(stage) };
}

/** A finding's `file` may be given as `file:line`. */
export function block(findings: ReportedFinding[] = [], evidence: Record<string, string> = {}): string {
  const criteria = Object.entries(evidence).map(([id, place]) => ({ id, met: true, evidence: [place] }));
  return `\`\`\`archer\n${JSON.stringify({ findings, criteria })}\n\`\`\``;
}
