import { oneLine, SEVERITIES, type Finding, type Proof, type ReportedFinding } from "../protocol/index.ts";
import type { StatedFinding } from "./block.ts";

const USABLE_ID = /^[A-Z]{1,12}-?\d{1,4}$/;

/**
 * Gives each stated finding its id in the run. Every agent counts from F1, so an id alone never names an
 * earlier finding: the title has to agree. In doubt a finding is new, which closes and overwrites nothing.
 */
export function identify(
  stated: readonly StatedFinding[],
  step: string,
  proof: Proof,
): { findings: ReportedFinding[] } | { fault: string } {
  const own = proof.reviews.filter((review) => review.step === step).flatMap(({ findings }) => findings);
  const unclaimed = new Set(proof.findings);
  const earlier = new Map<StatedFinding, Finding>();
  const isOwnName = (entry: StatedFinding, { id }: Finding): boolean =>
    own.some((finding) => finding.id === id && (finding.statedAs ?? id) === entry.id);
  const isNamed = (entry: StatedFinding, known: Finding): boolean => entry.id === known.id || isOwnName(entry, known);

  const rules: ((entry: StatedFinding, known: Finding) => boolean)[] = [
    (entry, known) => isNamed(entry, known) && hasSameTitle(entry, known) && mayBeSameFile(entry, known),
    (entry, known) => hasSameTitle(entry, known) && entry.file === known.file && entry.line === known.line,
    (entry, known) => isNamed(entry, known) && (entry.title === undefined || isRewording(entry, known)),
    (entry, known) => isOwnName(entry, known) && mayBeSameFile(entry, known) && overlap(entry, known) > 0.7,
    (entry, known) => hasSameTitle(entry, known) && (mayBeSameFile(entry, known) || isNamed(entry, known)),
  ];
  for (const rule of rules) {
    for (const entry of stated.filter((candidate) => !earlier.has(candidate))) {
      const [match, ...rivals] = [...unclaimed].filter((known) => rule(entry, known));
      if (!match || rivals.length > 0) continue;
      earlier.set(entry, match);
      unclaimed.delete(match);
    }
  }

  // A dismissal outlives a rewind, and must not fall on a new finding.
  const taken = new Set([...proof.findings.map(({ id }) => id), ...Object.keys(proof.dismissals)]);
  const findings: ReportedFinding[] = [];
  for (const [index, entry] of stated.entries()) {
    const known = earlier.get(entry);
    const title = known?.title ?? entry.title;
    const severity = SEVERITIES.find((level) => level === known?.severity || level === entry.severity);
    if (!title || !severity) return { fault: `findings[${index}] needs a title and a severity.` };
    const id = known?.id ?? freeId(entry, stated, taken);
    taken.add(id);
    const file = entry.file ?? known?.file;
    const line = entry.line ?? (file === known?.file ? known?.line : undefined);
    const statedAs = entry.id === id ? undefined : entry.id;
    findings.push({ id, severity, title: oneLine(title), file, line, status: entry.status, statedAs });
  }
  return { findings };
}

function freeId({ id }: StatedFinding, stated: readonly StatedFinding[], taken: ReadonlySet<string>): string {
  if (id && USABLE_ID.test(id) && !taken.has(id)) return id;
  const inUse = new Set([...taken, ...stated.map((entry) => entry.id)]);
  let number = 1;
  while (inUse.has(`F${number}`)) number++;
  return `F${number}`;
}

function wordsOf({ title = "" }: { title?: string }): string[] {
  const text = oneLine(title).toLowerCase();
  return text.match(/[\p{L}\p{N}]+/gu) ?? [text];
}

function hasSameTitle(entry: StatedFinding, known: Finding): boolean {
  return wordsOf(entry).join(" ") === wordsOf(known).join(" ");
}

function mayBeSameFile(entry: StatedFinding, known: Finding): boolean {
  return !entry.file || !known.file || entry.file === known.file;
}

/** One title only adds words to the other, as in "… (now escaped)". */
function isRewording(entry: StatedFinding, known: Finding): boolean {
  const shortest = Math.min(wordsOf(entry).length, wordsOf(known).length);
  return shortest >= 3 && mayBeSameFile(entry, known) && overlap(entry, known) === 1;
}

/** The share of the shorter title's words that the other has too. */
function overlap(entry: StatedFinding, known: Finding): number {
  const [stated, earlier] = [new Set(wordsOf(entry)), new Set(wordsOf(known))];
  return [...stated].filter((word) => earlier.has(word)).length / Math.min(stated.size, earlier.size);
}
