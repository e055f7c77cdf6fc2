const WATCHES =
  /--watch(All)?(?![\w-]|[= ]false)|\b(nodemon|chokidar|watchexec|(vitest|cargo) (watch|dev)|cypress open)\b|--ui\b/;
const REWRITES = /--(fix|write|apply|apply-unsafe|update|update-?snapshots?)(?![\w-]|[= ]false)/i;
const SHORT_FLAG = /\b(tsc|prettier|mocha|ava|vitest|jest|gofmt|goimports)\b.* -[wu]\b/;
const FORMATTER = /^\W*(npx )?(oxfmt|black|isort|(dprint|deno|cargo|go) fmt|(ruff|dart|dotnet) format)\b/;
const ONLY_LOOKS = /--(check|diff|list-different|verify-no-changes)/;
const SHIPS = /^\W*\S+( run)? (\S+:)?(deploy|publish|release|push)\b/;

/** Whether a script would never end, rewrite files or ship something. */
export function hasSideEffects(script: string): boolean {
  return script
    .split(/[;&|\n]/)
    .some(
      (command) =>
        [WATCHES, REWRITES, SHORT_FLAG, SHIPS].some((sign) => sign.test(command)) ||
        (FORMATTER.test(command) && !ONLY_LOOKS.test(command)),
    );
}

/** A script with every script that it may start, to any depth. */
export function reachedFrom(name: string, callsOf: (name: string) => string[]): string[] {
  const reached = new Set([name]);
  for (const current of reached) for (const called of callsOf(current)) reached.add(called);
  return [...reached];
}
