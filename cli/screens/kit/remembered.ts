import { theme } from "./theme.ts";

/** Draws again only when an argument or the theme has changed. For a text that is too long to lay out in each frame. */
export function remembered<Args extends unknown[], Result>(draw: (...args: Args) => Result): (...args: Args) => Result {
  let last: { inputs: unknown[]; result: Result } | undefined;
  return (...args) => {
    const inputs = [theme, ...args];
    if (!last || last.inputs.some((input, index) => input !== inputs[index])) last = { inputs, result: draw(...args) };
    return last.result;
  };
}
