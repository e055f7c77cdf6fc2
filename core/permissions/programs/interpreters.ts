import { PIPED_DOWNLOAD } from "../rules/bans.ts";
import { INTERPRETERS } from "../rules/programs.ts";
import { TOOLS } from "../rules/toolchains.ts";
import { type Arg, type Call, likelyText, literal } from "../shell/model.ts";
import { readOptions } from "../shell/options.ts";
import { checkPossiblePaths, contentOf } from "../shell/paths.ts";
import { ask, askAboutLine, deny, findDenials, requireKnown } from "../shell/verdicts.ts";
import { packagesFor, runPackageScript } from "./package-scripts.ts";
import { streamOf } from "./shells.ts";

const INLINE = "-c -e -E -p --eval --print";
const STARTS_PROCESS =
  /\b(?:system|popen|exec(?:File)?(?:Sync)?|spawn(?:Sync)?|Popen|subprocess\.\w+|execa)\s*\(?\s*(?=[["'`])([^)\n]{1,500})/g;
const NODE_TEST_OPTION =
  /^--(test(-[\w-]+)?|experimental-(test-[\w-]+|strip-types|vm-modules)|no-warnings|enable-source-maps|import=tsx)(=|$)/;

/** False if this is no use of an interpreter that needs a rule of its own. */
export function runInterpreter(call: Call): boolean {
  const { program, args } = call;
  if (program === "coverage" && args[0]?.text === "run")
    return runInterpreter({ ...call, program: "python", args: args.slice(1) });
  if (!INTERPRETERS.has(program)) return false;

  const module = program === "python" ? moduleIn(args) : undefined;
  if (module) {
    runModule(call, module);
    return true;
  }
  if (program === "node" && args[0]?.text === "--run") {
    runPackageScript(call, args.slice(1), packagesFor(call));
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
  const source = inline.length > 0 ? streamOf(inline) : contentOf(file, call);
  if (source.downloaded) deny(call, PIPED_DOWNLOAD);
  const readsInput = file.text === "-" && !options.has("-v -V --version --help");
  if (inline.length === 0 && !readsInput) return false;
  checkInlineCode(call, likelyText(source) ?? "");
  (inline.length > 0 ? ask : askAboutLine)(call, `it runs ${program} code of the agent's own`);
  return true;
}

/** The module that python is to run, with its arguments. */
function moduleIn(args: Arg[]): Arg[] | undefined {
  const isSetting = ({ text }: Arg, index: number): boolean =>
    /^(-[uBbIOqsE3]+|-[WX].*|-3\.\d+|--branch|--source=.*)$/.test(text) || /^-[WX]$/.test(args[index - 1]?.text ?? "");
  const [first, ...rest] = args.slice(
    Math.max(
      0,
      args.findIndex((arg, index) => !isSetting(arg, index)),
    ),
  );
  if (!first) return undefined;
  if (/^(manage|setup)\.py$/.test(first.text)) return [first, ...rest];
  const text = /^-[uBbIOqsE]*m(.*)/.exec(first.text)?.[1];
  if (text === undefined) return undefined;
  return text === "" ? rest : [{ ...first, text }, ...rest];
}

function runModule(call: Call, words: Arg[]): void {
  const { world, input, shell } = call;
  const name = words[0]?.text ?? "";
  requireKnown(call, call.args.slice(0, call.args.length - words.length));
  if (TOOLS.has(name)) return void shell.command(words, world, input);
  findDenials(shell, () => shell.command(words, world, input));
  checkPossiblePaths(call);
  ask(call, `${name} is not a known test or build module`, call.args.length - words.length + 1);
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
