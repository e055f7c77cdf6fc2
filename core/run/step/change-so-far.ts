import { positionOf, type Git } from "../../git/index.ts";
import { finishDiff, readBudgetedDiff, type BudgetedDiff } from "../budgeted-diff.ts";

const BUDGET = 200_000;

/** The diff that a step starts from. The last one is kept, for parallel steps and for one that was read ahead. */
export class ChangeSoFar {
  private last?: { tree: string; diff: Promise<BudgetedDiff> };

  constructor(private readonly base: string) {}

  /** For a tree that is about to be committed, so that the next step need not wait. */
  readAhead(git: Git, tree: string): Promise<BudgetedDiff> {
    if (this.last?.tree !== tree) {
      const diff = readBudgetedDiff(git, { from: this.base, to: tree }, BUDGET);
      // Whoever needs it meets the failure.
      diff.catch(() => {});
      this.last = { tree, diff };
    }
    return this.last.diff;
  }

  async text(git: Git, fullDiff: string): Promise<string> {
    return finishDiff(git, await this.readAhead(git, (await positionOf(git)).tree), fullDiff);
  }
}
