import { dirname } from "node:path/posix";
import { type Call, type Handler, type Outcome, tame, unknown } from "../shell/model.ts";
import { readOptions, table } from "../shell/options.ts";
import { assign } from "../shell/variables.ts";
import { ask, requireKnown } from "../shell/verdicts.ts";

/** They open no file. What they print is followed, since it may become a command or an argument. */
export const PRINTERS = table<Handler>({
  echo: ({ args }) => {
    const words = args.slice(
      Math.max(
        0,
        args.findIndex(({ text }) => !/^-[neE]+$/.test(text)),
      ),
    );
    const text = `${words.map((word) => word.text).join(" ")}\n`;
    // Shells differ on options and backslashes.
    const isCertain = args.every((arg) => arg.known && !/^-[neE]+$|\\/.test(arg.text));
    return { output: isCertain ? { text } : { guess: () => [...new Set([unescaped(text), text])].join("") } };
  },
  printf,
  pwd: ({ world, args }) => ({ output: { text: args.length === 0 && world.cwd ? `${world.cwd}\n` : undefined } }),
  dirname: ({ args }) => ({ output: { guess: () => dirname(args.at(-1)?.text ?? "") } }),
  nproc: () => ({ output: { names: () => [{ ...tame("$(nproc)"), text: "1" }] } }),
  which: ({ args }) => ({ output: { guess: () => args.at(-1)?.text } }),
  date: (call) => {
    const options = readOptions(call.args, "-d -r -v -I --date");
    if (options.has("-s -f --set --file") || options.operands.some(({ text }) => !text.startsWith("+"))) {
      ask(call, "it may set the clock");
    }
    requireKnown(call);
  },
  "ps pgrep lsof": (call) => {
    if (call.program === "ps" && call.args.some(({ text }) => /^[a-z]*e[a-z]*$|^-\w*E|environ/.test(text))) {
      ask(call, "it prints the environment, which may hold secrets");
    }
  },
});

function printf(call: Call): Partial<Outcome> {
  const { operands, valuesOf } = readOptions(call.args, "-v", { inOrder: true });
  const [format, ...values] = operands.map(({ text }) => text);
  const guess = (): string => {
    const left = [...values];
    const once = (): string => unescaped(format ?? "").replaceAll(/%[sbqd]/g, () => left.shift() ?? "");
    let text = once();
    while (left.length > 0 && left.length < values.length && text.length < 100_000) text += once();
    return text;
  };
  const [variable] = valuesOf("-v");
  requireKnown(call, call.args.slice(0, 1));
  if (!variable) return { output: { guess } };
  ask(call, "it sets a variable");
  return { worlds: [assign(variable.text, unknown(`$${variable.text}`, guess()), call.world, call.shell)] };
}

function unescaped(text: string): string {
  return text.replaceAll("\\n", "\n").replaceAll("\\t", "\t").replaceAll("\\0", "\n");
}
