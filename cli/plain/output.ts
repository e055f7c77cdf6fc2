import { styleText } from "node:util";
import { printable, problemOf, type Problem, type Tone } from "../../core/protocol/index.ts";

type Style = Tone | "strong" | "accent";

const STYLES = { muted: "dim", good: "green", warning: "yellow", bad: "red", strong: "bold", accent: "cyan" } as const;

/** Foreign text is made printable before it is painted. */
export function paint(style: Style, text: string, stream: NodeJS.WriteStream = process.stdout): string {
  const hasColour = stream.isTTY && !process.env.NO_COLOR && process.env.TERM !== "dumb";
  return hasColour && style !== "plain"
    ? styleText(STYLES[style], printable(text), { validateStream: false })
    : printable(text);
}

/** Takes lines that are painted, or that hold no foreign text. */
export function print(...lines: string[]): void {
  process.stdout.write(lines.map((line) => `${line}\n`).join(""));
}

export function printJson(value: unknown): void {
  // JSON lets these control codes stand as they are, but a terminal would obey them.
  print(JSON.stringify(value).replaceAll(/[\u007f-\u009f]/g, (code) => `\\u00${code.charCodeAt(0).toString(16)}`));
}

export function printProblem({ code, message, cure }: Problem): void {
  const { stderr } = process;
  const advice = cure ?? (code === "internal" ? "This is a fault in Archer. ARCHER_DEBUG=1 shows where." : undefined);
  stderr.write(`${paint("bad", "archer:", stderr)} ${printable(message)}\n${advice ? `${printable(advice)}\n` : ""}`);
}

export function printError(error: unknown): void {
  printProblem(problemOf(error));
  if (process.env.ARCHER_DEBUG && error instanceof Error) process.stderr.write(`${printable(error.stack ?? "")}\n`);
}

/** Rows of plain text in columns. The last column is not padded. */
export function columns(rows: string[][]): string[] {
  const widths = rows.reduce<number[]>(
    (most, row) => row.map((cell, index) => Math.max(cell.length, most[index] ?? 0)),
    [],
  );
  return rows.map((row) =>
    printable(
      row
        .map((cell, index) => cell.padEnd(widths[index] ?? 0))
        .join("  ")
        .trimEnd(),
    ),
  );
}

export function isTerminal(): boolean {
  return Boolean(process.stdin.isTTY && process.stdout.isTTY);
}

export function wantsScreen({ tui, json }: { tui?: boolean; json?: boolean }): boolean {
  return isTerminal() && tui !== false && !json && process.env.TERM !== "dumb";
}
