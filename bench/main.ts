import { availableParallelism, cpus } from "node:os";
import { parseArgs } from "node:util";
import type { Scenario } from "./scenario.ts";
import { SCENARIOS } from "./scenarios/index.ts";

const DEFAULT_ROUNDS = 5;

const { positionals: names, values } = parseArgs({ allowPositionals: true, options: { rounds: { type: "string" } } });
const matches = (name: string): Scenario[] => SCENARIOS.filter((scenario) => scenario.name.startsWith(name));
const unknown = names.filter((name) => matches(name).length === 0);
if (unknown.length > 0 || !/^[1-9]\d*$/.test(values.rounds ?? "1")) {
  console.error(`Usage: npm run bench -- [--rounds N] [scenario...]\n`);
  for (const { name, title } of SCENARIOS) console.error(`  ${name.padEnd(18)}${title}`);
  process.exit(2);
}

console.log(`Node ${process.version}, ${process.platform}, ${availableParallelism()} x ${cpus()[0]?.model}`);
console.log("Medians, with the range in brackets.\n");
for (const scenario of names.length > 0 ? new Set(names.flatMap(matches)) : SCENARIOS) {
  console.log(`${scenario.name}: ${scenario.title}`);
  try {
    console.log(`  ${await run(scenario, Number(values.rounds ?? scenario.rounds ?? DEFAULT_ROUNDS))}`);
  } catch (error) {
    console.log(`  failed: ${error instanceof Error ? error.message : String(error)}`);
    process.exitCode = 1;
  }
}

async function run(scenario: Scenario, rounds: number): Promise<string> {
  const trial = await scenario.prepare();
  const measured: number[] = [];
  const baseline: number[] = [];
  const sides = [async () => measured.push(await trial.measure())];
  if (trial.baseline) sides.push(async () => baseline.push(await trial.baseline!()));
  try {
    // Each side goes first in turn, so that neither always finds the caches warm.
    for (let round = 0; round < rounds; round++) for (const side of sides.reverse()) await side();
  } finally {
    await trial.close?.();
  }
  const { unit, goal } = scenario;
  const figure = trial.baseline ? median(measured) / median(baseline) : median(measured);
  const ratio = trial.baseline ? ` over ${summary(baseline, unit)} = ${figure.toFixed(2)}` : "";
  const verdict = goal === undefined ? "" : `, goal ${goal}: ${figure <= goal ? "met" : "MISSED"}`;
  return summary(measured, unit) + ratio + verdict;
}

function summary(samples: number[], unit: string): string {
  const show = (value: number): string => value.toFixed(value < 10 ? 1 : 0);
  return `${show(median(samples))} ${unit} [${show(Math.min(...samples))}-${show(Math.max(...samples))}]`;
}

function median(samples: number[]): number {
  const sorted = samples.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)]! + sorted[Math.ceil(middle)]!) / 2;
}
