import { parse } from "yaml";
import * as z from "zod";
import { listSome, oneLine, SEVERITIES } from "../protocol/index.ts";
import { blocksOf, isArcherBlock } from "./markdown.ts";

const MAX_BLOCK_LENGTH = 200_000;
const MAX_FINDINGS = 200;

/** Keys are read in any case, and null stands for a key that was left out. */
function tidyKeys(value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  const entries = Object.entries(value).filter(([, entry]) => entry !== null && entry !== "");
  return Object.fromEntries(entries.map(([key, entry]) => [key.toLowerCase(), entry]));
}

const word = z.string().trim().toLowerCase();
const id = z.union([z.string(), z.number()]).transform((value) => String(value).trim().toUpperCase());

const finding = z.object({
  id: id.optional(),
  severity: word.pipe(z.enum(SEVERITIES)).optional(),
  title: z.string().trim().min(1).optional(),
  status: word.pipe(z.enum(["open", "fixed"])).default("open"),
  // A place that cannot be read costs the finding its place, not its existence.
  file: z.string().optional().catch(undefined),
  line: z.coerce
    .string()
    .transform((text) => Number.parseInt(text))
    .pipe(z.int().positive())
    .optional()
    .catch(undefined),
});

const criterion = z.object({
  id,
  met: z.union([z.boolean(), z.stringbool()], "expected true or false"),
  evidence: z
    .union([z.string().transform((text) => [text]), z.array(z.unknown())])
    .transform((list: unknown[]) => list.filter((entry) => typeof entry === "string"))
    .catch([]),
});

// A list under another name may hold findings, which must not get lost.
const remark = z.union([z.string(), z.number(), z.boolean(), z.tuple([])], 'expected only "findings" and "criteria"');

const block = z.preprocess(
  tidyKeys,
  z
    .object({
      findings: z.array(z.preprocess(tidyKeys, finding)).max(MAX_FINDINGS).default([]),
      criteria: z.array(z.preprocess(tidyKeys, criterion)).default([]),
    })
    .catchall(remark)
    .refine((value) => !("severity" in value || "met" in value), 'expected a list in "findings" or "criteria"'),
);

export type StatedFinding = z.output<typeof finding>;
export type StatedCriterion = z.output<typeof criterion>;
type Reading = { findings: StatedFinding[]; criteria: StatedCriterion[] } | { fault: string };

/** What an answer's closing block says, or why it cannot be read. Undefined where there is none. */
export function readBlock(answer: string): Reading | undefined {
  const fences = blocksOf(answer).filter(({ type }) => type === "fence");
  const [source, ...others] = new Set(fences.filter(isArcherBlock).map(({ content }) => content.trim()));
  if (others.length > 0) return { fault: "There is more than one archer block." };
  if (source !== undefined) return readSource(source);

  const last = fences.at(-1)?.content ?? "";
  if (/^\s*\{\s*"(findings|criteria)"\s*:/i.test(last)) return readSource(last);
  return /```archer *\{/i.test(answer) ? { fault: "The block's fences must be on lines of their own." } : undefined;
}

function readSource(source: string): Reading {
  if (source.length > MAX_BLOCK_LENGTH) return { fault: "The block is too long. Keep the details in the report." };
  let value: unknown;
  try {
    // As YAML, JSON may have trailing commas, single quotes and bare keys, but no key twice and no bracket left open.
    value = parse(source, { maxAliasCount: 0, logLevel: "error", prettyErrors: false });
  } catch (error) {
    return { fault: `The block is not valid JSON: ${oneLine(error instanceof Error ? error.message : String(error))}` };
  }
  const result = block.safeParse(value ?? {});
  if (result.success) return { findings: result.data.findings, criteria: result.data.criteria };
  const mistakes = result.error.issues.map(({ path, message }) => `${z.core.toDotPath(path) || "block"}: ${message}`);
  return { fault: oneLine(listSome(mistakes, 5), 1000) };
}
