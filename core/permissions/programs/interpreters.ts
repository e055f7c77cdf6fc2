import { PIPED_DOWNLOAD } from "../rules/bans.ts";
import { INTERPRETERS } from "../rules/programs.ts";
import { type Call, likelyText, literal } from "../shell/model.ts";
import { readOptions } from "../shell/options.ts";
import { checkPossiblePaths, contentOf } from "../shell/paths.ts";
import { ask, deny, findDenials, requireKnown } from "../shell/verdicts.ts";

const INLINE = "-c -e -E -p --eval --print";
const STARTS_PROCESS =
  /\b(?:system|popen|exec(?:File)?(?:Sync)?|spawn(?:Sync)?|Popen|subprocess\.\w+|execa)\s*\(?\s*(?=[["'`])([^)\n]{1,500})/g;
const NODE_TEST_OPTION =
  /^--(test(-[\w-]+)?|experimental-(test-[\w-]+|strip-types|vm-modules)|no-warnings|enable-source-maps|import=tsx)(=|$)/;

/** False if this is no use of an interpreter that needs a rule of its own. */
export function runInterpreter(call: Call): boolean {
  const { program, args, world, input, shell } = call;
  if (program === "coverage" && args[0]?.text === "run")
    return runInterpreter({ ...call, program: "python", args: args.slice(1) });
  if (!INTERPRETERS.has(program)) return false;

  const moduleAt =
    program === "python" ? args.findIndex(({ text }) => !/^(-[uBbIOqsE3]+|-W.+|--branch|--source=.*)$/.test(text)) : -1;
  if (args[moduleAt]?.text === "-m" || args[moduleAt]?.text === "manage.py") {
    shell.command(args.slice(moduleAt + (args[moduleAt]?.text === "-m" ? 1 : 0)), world, input);
    return true;
  }
  if (isNodeCheck(call)) {
    requireKnown(call);
    checkPossiblePaths(call);
    return true;
  }

  const options = readOptions(args, program === "node" ? `${INLINE} -r --require --import` : "-c -e -E", {
    inOrder: true,
  });
  const inline = options.valuesOf(INLINE);
  const [file = literal("-")] = options.operands;
  const source = inline.length > 0 ? { text: inline.map(({ text }) => text).join("\n") } : contentOf(file, call);
  if ("downloaded" in source ? source.downloaded : inline.some((code) => code.downloaded)) deny(call, PIPED_DOWNLOAD);
  const isInline = inline.length > 0 || (file.text === "-" && likelyText(input) !== undefined);
  if (!isInline) return false;
  checkInlineCode(call, likelyText(source) ?? "");
  ask(call, `it runs ${program} code of the agent's own`);
  return true;
}

function isNodeCheck({ program, args }: Call): boolean {
  if (program !== "node" && program !== "tsx") return false;
  const words = args
    .map(({ text }) => text)
    .join("\0")
    .replace("--import\0tsx", "--import=tsx")
    .split("\0");
  const firstFile = words.findIndex((word) => !word.startsWith("-"));
  const leading = firstFile < 0 ? words : words.slice(0, firstFile);
  const isCheck = (word: string): boolean => word === "--check" || word === "-c";
  return (
    leading.some((word) => word === "--test" || isCheck(word)) &&
    words.every((word) => !word.startsWith("-") || isCheck(word) || NODE_TEST_OPTION.test(word))
  );
}

/** Code in another language cannot be followed, but a command that it spells out in a call can be recognised. */
export function checkInlineCode({ world, shell }: Call, code: string): void {
  for (const [, values = ""] of code.matchAll(STARTS_PROCESS)) {
    const strings = [...values.matchAll(/(["'`])(.*?)\1/g)].map((match) => match[2]);
    findDenials(shell, () => shell.script(strings.join(" "), world, {}));
  }
}
