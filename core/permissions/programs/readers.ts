import { listingDoubts, readingDoubts } from "../places.ts";
import { ONLY_PRINTS, type Reader, READERS } from "../rules/readers.ts";
import { type Arg, type Call, type Handler, type Stream, tame } from "../shell/model.ts";
import { type Options, readOptions } from "../shell/options.ts";
import { checkPaths, contentOf, placeOf } from "../shell/paths.ts";
import { ask, askAboutLaunch, findDenials, requireKnown } from "../shell/verdicts.ts";
import { concatenated } from "../shell/worlds.ts";
import { checkInlineCode } from "./interpreters.ts";
import { checkSearch, searchedSecrets } from "./searches.ts";

export function readerFor(program: string): Handler | undefined {
  const reader = READERS.get(program);
  return reader && ((call) => ({ output: runReader(call, reader) }));
}

function runReader(call: Call, reader: Reader): Stream {
  const isPair = (arg?: Arg): boolean => reader.pairs?.split(" ").includes(arg?.text ?? "") ?? false;
  const args = call.args.filter((_, index) => !isPair(call.args[index - 1]) && !isPair(call.args[index - 2]));
  const options = readOptions(args, `${reader.text ?? ""} ${reader.files ?? ""}`);
  const leadsWithPattern = reader.patternUnless !== undefined && !options.has(reader.patternUnless);
  const files = options.operands.slice(leadsWithPattern ? 1 : 0);
  const patterns = leadsWithPattern ? options.operands.slice(0, 1) : options.valuesOf("-e --expression");

  requireKnown(call);
  const risky = options.find(reader.risky ?? "");
  if (risky) ask(call, `${call.program} ${risky} does more than read`);
  if (files.length > (reader.operands ?? Infinity)) ask(call, `${call.program} writes to its last argument`);
  const launching = options.find(reader.runs ?? "");
  if (launching) askAboutLaunch(call, `${call.program} ${launching} may run any command`);
  checkProgram(call, call.program === "yq" ? call.args : patterns);
  const start = call.args.findIndex(({ text }) => reader.runs?.split(" ").includes(text)) + 1;
  if (start > 0) findDenials(call.shell, () => call.shell.command(call.args.slice(start), call.world, {}));

  const isSearch = /^([ef]?grep|rg)$/.test(call.program);
  const listsFiles = isSearch && options.has("-l --files --files-with-matches");
  checkPaths(call, files, reader.namesOnly || listsFiles ? listingDoubts : readingDoubts);
  checkPaths(call, options.valuesOf(reader.files ?? ""));
  if (listsFiles) return { names: () => [tame("{}"), ...searchedSecrets(call, options, files)] };
  if (isSearch || call.program === "diff") checkSearch(call, options, files);
  return outputOf(call, reader, options, files);
}

function checkProgram(call: Call, programs: Arg[]): void {
  const onlyPrints = ONLY_PRINTS.get(call.program);
  if (!onlyPrints || programs.every(({ text, known }) => known && text.length < 5000 && onlyPrints(text))) return;
  askAboutLaunch(call, `the ${call.program} program may do more than print`);
  for (const { text } of programs) checkInlineCode(call, text);
}

function outputOf(call: Call, reader: Reader, options: Options, files: Arg[]): Stream {
  if (call.program === "cat" && options.given.length === 0) {
    return files.length === 0
      ? call.input
      : concatenated(
          files
            .slice(0, 50)
            .map((file) => contentOf(file, call))
            .concat(files.length > 50 ? [{}] : []),
        );
  }
  if (/^(realpath|readlink)$/.test(call.program)) return { guess: () => files[0] && placeOf(files[0], call) };
  if (files.length > 0 || reader.filterUnless === undefined || options.has(reader.filterUnless)) return {};
  const { names, text, guess } = call.input;
  return { names, guess: guess ?? (() => text) };
}
