/** By what the core's cure names. The first that fits counts. */
const WITHOUT_FLAGS: Record<string, string> = {
  "--include-dirty": "Commit or stash first, include the changes in the first commit, or use a worktree.",
  "--worktree": "Wait for it or stop it, or start the new run in a worktree.",
  "--accept-secret": "Delete the secret or add its file to .gitignore, and go on, unless it is a false alarm.",
  "--no-verify": "Mend what it names and resume, or resume without the hook.",
  "--message": "Mend that or give another message, and finish again.",
  "--max-cost": "Resume it with a higher budget.",
  "or with defaults.model": "Choose one that you have, or log in. Archer: Pick Model sets one for every run.",
  "--model": "If the model is the cause, go on with another one.",
  "--base": "Name another under More options, or with defaults.baseRef in the config.",
  "--file": "A PRD is plain text of at most 1 MB. Attach the rest under More options.",
  "--only": "Tick at least one step.",
};

/** The core words its cures for the terminal, whose flags the editor has as buttons. */
export function inEditorWords(cure: string): string {
  const plain = cure.replaceAll(/ \(--[a-z-]+\)/g, "");
  return Object.entries(WITHOUT_FLAGS).find(([named]) => plain.includes(named))?.[1] ?? plain;
}
