/** Reads `src/a.ts`, `src/a.ts:12`, `src/a.ts:12-20`, `src/a.ts:12:3` or `src/a.ts#L12`. */
export function placeOf(text: string): { file: string; line?: number } | undefined {
  const [, file, line] = /^([^:#?\n]{1,300}\.\p{L}\w{0,9})(?:(?::|#L)(\d{1,9})(?:[-:]L?\d+)?)?$/u.exec(text) ?? [];
  return file === undefined ? undefined : { file, line: line === undefined ? undefined : Number(line) };
}
