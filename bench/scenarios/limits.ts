import { appendFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { Turn } from "../../core/demo/scripted-model.ts";
import { openSandbox, type Sandbox } from "../../test/support/open-sandbox.ts";
import { timed, type Scenario } from "../scenario.ts";
import { PRD } from "../workload.ts";

/** Each command has to fit in these, at the limit too. */
const CAPS = { env: { NODE_OPTIONS: "--max-old-space-size=192" }, timeout: 300_000, stdout: "ignore" } as const;
const RUN = ["--model", "scripted/step", "--yolo", "--only", "implementer,patterns"];
const REPORT: Turn = { text: "# Done it" };
const LINE = "- [ ] A line of text, as a person might write it for a feature.\n";

interface Limit {
  name: string;
  what: string;
  size: number;
  files?(size: number): Record<string, string>;
  /** Returns the arguments of the command to time. */
  arrange(box: Sandbox, size: number): Promise<string[]> | string[];
}

const many = (count: number, entry: (n: number) => [string, string]) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => entry(n)));
const text = (bytes: number, line = LINE.slice(6)) => line.repeat(bytes / line.length);

const LIMITS: Limit[] = [
  {
    name: "repository",
    what: "files in the repository",
    size: 100_000,
    files: (size) => many(size, (n) => [`src/part${n % 500}/file${n}.ts`, `export const n = ${n % 100};\n`]),
    arrange: () => [PRD, ...RUN],
  },
  {
    name: "diff",
    what: "files in a step's diff",
    size: 5000,
    arrange(box, size) {
      const command = `mkdir -p made; for n in $(seq ${size}); do echo "export const n = $n;" > made/$n.ts; done`;
      box.model.scripts.step = ({ turn, text: prompt }) =>
        turn === 0 && prompt.includes('step "implementer"')
          ? { tools: [["bash", { command, description: "Make" }]] }
          : REPORT;
      return [PRD, ...RUN];
    },
  },
  {
    name: "prd",
    what: "bytes of PRD",
    size: 1_000_000,
    arrange: (box, size) => (
      box.write("../prd.md", `${LINE}\n${text(size - 100)}`),
      ["--prompt-file", "../prd.md", ...RUN]
    ),
  },
  {
    name: "attachment",
    // As text, it would fit in no model's context.
    what: "bytes of an attached PDF",
    size: 20_000_000,
    arrange: (box, size) => (
      box.write("../notes.pdf", `%PDF-1.4\n${text(size - 100)}`),
      [PRD, ...RUN, "--file", "../notes.pdf"]
    ),
  },
  {
    name: "config",
    what: "bytes of config",
    size: 1_000_000,
    files: (size) => ({
      ".archer/config.yaml": `permissions:\n  deny:\n${Array.from({ length: size / 32 }, (_, n) => `    - "some-program-${n} *"\n`).join("")}`,
    }),
    arrange: () => [PRD, ...RUN],
  },
  {
    name: "steps",
    what: "steps",
    size: 100,
    files(size) {
      const steps = Array.from({ length: size }, (_, n) => ({ agent: "implementer", name: `step-${n}` }));
      return { ".archer/config.yaml": JSON.stringify({ pipelines: { default: { steps } } }) };
    },
    arrange: () => [PRD, "--model", "scripted/step"],
  },
  {
    name: "events",
    what: "events in a run that is opened",
    size: 100_000,
    async arrange(box, size) {
      const { runs, id } = await finishedRun(box);
      const event = { type: "step.tool", step: "implementer", tool: "read", detail: "src/app.ts", at: Date.now() };
      appendFileSync(join(runs, id, "events.jsonl"), `${JSON.stringify(event)}\n`.repeat(size));
      return ["runs", id];
    },
  },
  {
    name: "history",
    what: "runs in the list",
    size: 2000,
    async arrange(box, size) {
      const { runs, id } = await finishedRun(box);
      const metadata = box.read(join(runs, id, "metadata.json"));
      for (let n = 1; n < size; n++) {
        const copy = `20260101-000000-${String(n).padStart(4, "0")}`;
        box.write(join(runs, copy, "metadata.json"), metadata.replaceAll(id, copy));
      }
      return ["runs"];
    },
  },
];

export const limits: Scenario[] = LIMITS.map((limit) => ({
  name: `limit-${limit.name}`,
  title: `${limit.size.toLocaleString("en")} ${limit.what}, over a tenth of that`,
  unit: "ms",
  goal: 10,
  rounds: 3,
  async prepare() {
    const [full, tenth] = [await open(limit, limit.size), await open(limit, limit.size / 10)];
    return { measure: full.time, baseline: tenth.time, close: () => full.box.remove().then(tenth.box.remove) };
  },
}));

async function open(limit: Limit, size: number): Promise<{ box: Sandbox; time: () => Promise<number> }> {
  let serial = 0;
  // The usage is fixed, or OpenCode would compact a session that holds a large input.
  const usage = { prompt_tokens: 1000, completion_tokens: 10 };
  const step = ({ turn }: { turn: number }): Turn =>
    turn === 0
      ? { tools: [["write", { filePath: `new${++serial}.ts`, content: "export {};\n" }]], usage }
      : { ...REPORT, usage };
  const box = await openSandbox({ scripts: { step }, files: limit.files?.(size) });
  const args = await limit.arrange(box, size);
  async function time(): Promise<number> {
    box.git("reset", "--quiet", "--hard", "main");
    box.model.requests.length = 0;
    return timed(() => succeed(box, args));
  }
  await time();
  return { box, time };
}

async function finishedRun(box: Sandbox): Promise<{ runs: string; id: string }> {
  await succeed(box, [PRD, ...RUN]);
  const runs = join(box.home, ".archer", "runs");
  return { runs, id: readdirSync(runs).sort().at(-1)! };
}

async function succeed(box: Sandbox, args: string[]): Promise<void> {
  const { exitCode, stderr } = await box.archer(args, CAPS);
  if (exitCode !== 0 || stderr) throw new Error(`archer exited with ${exitCode}:\n${String(stderr).slice(0, 2000)}`);
}
