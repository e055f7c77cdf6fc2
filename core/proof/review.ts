import { findingPlace, type CriterionResult, type Proof, type Review } from "../protocol/index.ts";
import { readBlock, type StatedCriterion, type StatedFinding } from "./block.ts";
import { exists, placeOf } from "./evidence.ts";
import { identify } from "./identity.ts";

const MAX_EVIDENCE = 20;

/**
 * What an answer adds to the proof. It waits for nothing, so a parallel step cannot take the same
 * fresh id before the caller has recorded the review.
 */
export function reviewOf(
  answer: string,
  { step, root, proof }: { step: string; root: string; proof: Proof },
): { review: Review; fault?: string } {
  const empty = { step, findings: [], criteria: [] };
  const block = readBlock(answer);
  if (!block) return { review: { ...empty, block: "missing" } };
  if ("fault" in block) return { review: { ...empty, block: "malformed" }, fault: block.fault };

  const stated = block.findings.map((finding) => placed(finding, root));
  const identified = identify(stated, step, proof);
  if ("fault" in identified) return { review: { ...empty, block: "malformed" }, fault: identified.fault };

  const criteria = proof.criteria.flatMap(({ id }) => {
    const claims = block.criteria.filter((claim) => claim.id.replace(/^(AC)?[-_ ]?0*/, "AC") === id);
    return claims.length > 0 ? [judged(id, claims, root)] : [];
  });
  return { review: { step, block: "given", findings: identified.findings, criteria } };
}

/** The file need not exist: its absence may be the finding. */
function placed(finding: StatedFinding, root: string): StatedFinding {
  const place = finding.file === undefined ? undefined : placeOf(finding.file, root);
  const line = finding.line ?? place?.line;
  return { ...finding, file: place?.file, line: place && line && Number.isSafeInteger(line) ? line : undefined };
}

function judged(id: string, claims: readonly StatedCriterion[], root: string): CriterionResult {
  const found = claims
    .flatMap((claim) => claim.evidence)
    .slice(0, MAX_EVIDENCE)
    .flatMap((reference) => placeOf(reference, root) ?? [])
    .filter((place) => exists(place, root));
  const evidence = [...new Set(found.flatMap((place) => findingPlace(place) ?? []))];
  if (claims.some(({ met }) => !met)) return { id, status: "unmet", evidence };
  return { id, status: evidence.length > 0 ? "met" : "unverified", evidence };
}
