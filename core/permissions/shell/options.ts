import type { Arg } from "./model.ts";

export interface Options {
  operands: Arg[];
  /** Whether one of these, separated by spaces, is given. A long one may be cut short, as getopt and git permit. */
  has: (names: string) => boolean;
  /** The first of these that is given. */
  find: (names: string) => string | undefined;
  valuesOf: (names: string) => Arg[];
  given: { name: string; value?: Arg }[];
}

/**
 * Reads arguments as getopt does. `valued` names the options that take a value.
 * With `inOrder`, the first operand ends the options.
 */
export function readOptions(args: Arg[], valued = "", { inOrder = false } = {}): Options {
  const takesValue = new Set(valued.split(" "));
  const given: Options["given"] = [];
  let operands: Arg[] = [];
  for (let index = 0, arg = args[0]; arg; arg = args[++index]) {
    const { text } = arg;
    const isOption = /^-./s.test(text);
    if (text === "--" || (inOrder && !isOption)) {
      operands = operands.concat(args.slice(text === "--" ? index + 1 : index));
      break;
    }
    if (!isOption) operands.push(arg);
    else if (takesValue.has(text)) given.push({ name: text, value: args[++index] });
    else if (text.startsWith("--") || takesValue.has(text.split("=", 1)[0]?.replace(/^-.$/, "") || " ")) {
      const [name = text] = text.split("=", 1);
      given.push({ name, value: name === text ? undefined : { ...arg, text: text.slice(name.length + 1) } });
    } else {
      for (let at = 1; at < text.length; at++) {
        const name = `-${text[at]}`;
        if (takesValue.has(name)) {
          given.push({ name, value: at + 1 < text.length ? { ...arg, text: text.slice(at + 1) } : args[++index] });
          break;
        }
        given.push({ name });
      }
    }
  }
  const among = (names: string): Options["given"] =>
    given.filter(({ name }) =>
      names
        .split(" ")
        .some((wanted) => wanted === name || (/^--./.test(name) && !takesValue.has(name) && wanted.startsWith(name))),
    );
  return {
    operands,
    given,
    has: (names) => among(names).length > 0,
    find: (names) => among(names)[0]?.name,
    valuesOf: (names) => among(names).flatMap(({ value }) => value ?? []),
  };
}

export function textsOf(args: Arg[]): string[] {
  return args.map(({ text }) => text);
}

/** A rule table whose keys may each name several programs, separated by spaces. */
export function table<T>(rows: Record<string, T>): ReadonlyMap<string, T> {
  return new Map(Object.entries(rows).flatMap(([names, row]) => names.split(" ").map((name) => [name, row] as const)));
}
