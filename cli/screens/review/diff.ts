import { clean, theme, wrap } from "../kit/index.ts";

const HUNK = /^@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@/;
const FILE = /^diff --git "?a\/.* "?b\/(.*?)"?$/;
const SAID_BY_THE_HEADING = /^(index |--- |\+\+\+ |similarity index |rename to )/;
const NUMBER_WIDTH = 4;

/** A unified diff in colour, with a heading for each file and the line numbers of the new text. */
export function diffLines(diff: string, width: number): string[] {
  let number: number | undefined;
  return clean(diff)
    .trimEnd()
    .split("\n")
    .flatMap((line) => {
      if (line.startsWith("diff --git ")) {
        number = undefined;
        return ["", ...wrap(theme.accent(theme.bold(FILE.exec(line)?.[1] ?? line)), width)];
      }
      const hunk = HUNK.exec(line);
      if (hunk) number = Number(hunk[2]);
      if (hunk || number === undefined || !/^[-+ ]/.test(line))
        return number === undefined && SAID_BY_THE_HEADING.test(line) ? [] : [theme.muted(line)];
      const style = line.startsWith("+") ? theme.good : line.startsWith("-") ? theme.bad : theme.plain;
      const gutter = theme.muted(String(line.startsWith("-") ? "" : number++).padStart(NUMBER_WIDTH));
      const [lead, code] = [`${gutter} ${style(line.charAt(0))}`, style(line.slice(1))];
      return wrap(code, width, lead);
    });
}
