import type { Check, CheckRound, Criterion, CriterionResult, Finding, Proof, Review } from "./proof.ts";
import type { StepState } from "./state.ts";

export function emptyProof(commands: readonly string[], criteria: readonly string[]): Proof {
  return {
    checks: commands.map((command) => checkFrom(command, [])),
    findings: [],
    criteria: criteria.map((text, index) => ({ id: `AC${index + 1}`, text, status: "unverified", evidence: [] })),
    rounds: [],
    reviews: [],
    dismissals: {},
  };
}

export function withRounds(proof: Proof, rounds: CheckRound[]): Proof {
  return { ...proof, rounds, checks: proof.checks.map(({ command }) => checkFrom(command, rounds)) };
}

export function withReviews(proof: Proof, reviews: Review[], dismissals = proof.dismissals): Proof {
  return {
    ...proof,
    reviews,
    dismissals,
    findings: findingsFrom(reviews, dismissals),
    criteria: proof.criteria.map((criterion) => criterionFrom(criterion, reviews)),
  };
}

/** The proof as if these steps had not run. */
export function withoutSteps(proof: Proof, steps: readonly string[]): Proof {
  const cut = proof.rounds.findIndex(({ step }) => step !== undefined && steps.includes(step));
  const reviews = proof.reviews.filter(({ step }) => !steps.includes(step));
  return withReviews(withRounds(proof, cut === -1 ? proof.rounds : proof.rounds.slice(0, cut)), reviews);
}

export function withoutEvidence(proof: Proof, ids: readonly string[]): Proof {
  const reviews = proof.reviews.map((review) => ({
    ...review,
    criteria: review.criteria.filter(({ id }) => !ids.includes(id)),
  }));
  return withReviews(proof, reviews);
}

/** A dropped step's fixes went with its commit, and so did the evidence in its files. What it found is still there. */
export function withStepDropped(proof: Proof, { name, fixes, commits }: StepState): Proof {
  const undone = proof.findings.filter(({ fixedBy }) => fixedBy && [name, fixes].includes(fixedBy)).map(({ id }) => id);
  const files = new Set(commits.flatMap((commit) => commit.files.map(({ path }) => path)));
  const stands = ({ status, evidence }: CriterionResult, step: string): boolean =>
    status !== "met" || (step !== name && !evidence.some((place) => files.has(place.replace(/:[\d-]+$/, ""))));
  const reviews = proof.reviews.map((review): Review => ({
    ...review,
    findings: review.findings.map((finding) =>
      undone.includes(finding.id) ? { ...finding, status: "open" } : finding,
    ),
    criteria: review.criteria.filter((result) => stands(result, review.step)),
  }));
  return { ...withReviews(proof, reviews), checks: proof.checks.map((check) => ({ ...check, status: "stale" })) };
}

function checkFrom(command: string, rounds: readonly CheckRound[]): Check {
  let check: Check = { command, status: "pending", redAtStart: false, userEdits: [] };
  for (const { step, results, userEdits } of rounds) {
    const last = results.find((result) => result.command === command);
    if (!last) continue;
    const redAtStart = step === undefined ? !last.passed : check.redAtStart;
    if (last.passed) check = { command, status: "green", redAtStart, userEdits: [], last };
    else if (check.status === "green") check = { command, status: "red", redAtStart, brokenBy: step, userEdits, last };
    else check = { ...check, status: "red", redAtStart, last };
  }
  return check;
}

function findingsFrom(reviews: readonly Review[], dismissals: Record<string, string>): Finding[] {
  const findings = new Map<string, Finding>();
  for (const { step, findings: reported } of reviews) {
    for (const finding of reported) {
      const known = findings.get(finding.id);
      const fixedBy = finding.status === "fixed" ? (known?.fixedBy ?? step) : undefined;
      findings.set(finding.id, { ...finding, foundBy: known?.foundBy ?? step, fixedBy });
    }
  }
  return [...findings.values()].map((finding) => {
    const dismissal = dismissals[finding.id];
    return dismissal === undefined || finding.status === "fixed"
      ? finding
      : { ...finding, status: "dismissed", dismissal };
  });
}

function criterionFrom({ id, text }: Criterion, reviews: readonly Review[]): Criterion {
  let criterion: Criterion = { id, text, status: "unverified", evidence: [] };
  for (const { step, criteria } of reviews) {
    const result = criteria.find((candidate) => candidate.id === id);
    // A claim without evidence overturns nothing.
    if (result && result.status !== "unverified") criterion = { ...result, text, judgedBy: step };
  }
  return criterion;
}
