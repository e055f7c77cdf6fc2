/**
 * `*` is any text and `?` any character, unless a backslash precedes it. A closing ` *` also matches nothing,
 * so `stripe *` covers a bare `stripe`.
 */
export function matchesPattern(pattern: string, text: string): boolean {
  return matchesWhole(pattern, text) || (pattern.endsWith(" *") && pattern.slice(0, -2) === literalPattern(text));
}

/** The pattern that matches this text and nothing else. */
export function literalPattern(text: string): string {
  return text.replaceAll(/[*?]/g, "\\$&");
}

/** No regular expression: with one, a project's pattern of many stars could stall the run. */
function matchesWhole(pattern: string, text: string): boolean {
  const tokens = pattern.match(/\\[*?]|[^]/g) ?? [];
  let next = 0;
  let star: { next: number; at: number } | undefined;
  for (let at = 0; at < text.length;) {
    const token = tokens[next];
    if (token === "*") star = { next: ++next, at };
    else if (token === "?" || token?.at(-1) === text[at]) [next, at] = [next + 1, at + 1];
    else if (star) [next, at] = [star.next, ++star.at];
    else return false;
  }
  return tokens.slice(next).every((token) => token === "*");
}
