import { formatBytes, type FileChange } from "../protocol/index.ts";
import { hasSecretName } from "../system/secret-names.ts";

export interface SizedChange extends FileChange {
  /** The larger of the two versions, in bytes. */
  size: number;
}

const LOCKFILE =
  /(^|\/)([^/]+\.lock|[^/]+\.lockfile|(package|pnpm|packages)[-.]lock\.(json|yaml)|npm-shrinkwrap\.json|bun\.lockb|go\.(work\.)?sum|Package\.resolved|\.terraform\.lock\.hcl)$/;
const GENERATED_NAME =
  /\.(min\.(js|mjs|css)|(js|mjs|css)\.map|(g|freezed|gr|mocks|pb)\.dart|pb\.(go|cc|h)|(generated|gen)\.\w+|Designer\.cs)$|_pb2(_grpc)?\.pyi?$|(^|\/)(node_modules|__generated__)\//;
const GENERATED_MARK =
  /^[+ ]\W*(@generated\b|(auto-?|code )generated\b.*do not (edit|modify)|GENERATED CODE - DO NOT)/im;
const MINIFIED_LINE = 1000;
/** A patch is fetched only where the lines that changed suggest that it can fit. */
const BYTES_PER_LINE = 20;
/** A patch can be twice the size of its file, however few lines it has. */
const MOST_BYTES_FETCHED = 64_000_000;

/** The files whose patches are worth fetching: the smallest changes first, so that one huge file hides no others. */
export function filesToShow(changes: readonly SizedChange[], budget: number): SizedChange[] {
  let [estimate, fetched] = [0, 0];
  return changes
    .filter((change) => !kindOf(change, undefined))
    .toSorted((a, b) => lineCount(a) - lineCount(b))
    .filter((change) => {
      const cost = 100 + change.path.length * 4 + lineCount(change) * BYTES_PER_LINE;
      if (estimate + cost > budget || fetched + change.size > MOST_BYTES_FETCHED) return false;
      estimate += cost;
      fetched += change.size;
      return true;
    });
}

/** The diff within its budget. Every file that is not shown is named, with the reason. */
export function composeDiff(
  changes: readonly SizedChange[],
  patches: ReadonlyMap<string, string>,
  { budget, fullDiff }: { budget: number; fullDiff: string },
): { text: string; isCut: boolean } {
  const shown = new Set<SizedChange>();
  let room = budget;
  const sizeOf = ({ path }: SizedChange): number => patches.get(path)?.length ?? Number.MAX_SAFE_INTEGER;
  const kinds = new Map(changes.map((change) => [change, kindOf(change, patches.get(change.path))]));
  const source = changes.filter((change) => !kinds.get(change));
  for (const change of source.toSorted((a, b) => sizeOf(a) - sizeOf(b))) {
    if (sizeOf(change) > room) break;
    room -= sizeOf(change);
    shown.add(change);
  }
  const named = changes.filter((change) => kinds.get(change));
  const leftOut = source.filter((change) => !shown.has(change));
  const lines = [
    ...(named.length > 0 ? ["# Shown by name and size only:"] : []),
    ...named.map(
      (change) => `#   ${change.path} (${change.status}, ${kinds.get(change)}, ${formatBytes(change.size)})`,
    ),
    ...(leftOut.length > 0
      ? [`# Left out for size. Read these files themselves, or the whole diff in ${fullDiff}:`]
      : []),
    ...leftOut.map(({ path, status, additions, deletions }) => `#   ${path} (${status}, +${additions} -${deletions})`),
  ];
  const body = source.filter((change) => shown.has(change)).map(({ path }) => patches.get(path));
  return { text: [...lines.map((line) => `${line}\n`), ...body].join(""), isCut: leftOut.length > 0 };
}

export function isSecret({ path, oldPath }: FileChange): boolean {
  return hasSecretName(path) || (oldPath !== undefined && hasSecretName(oldPath));
}

function kindOf(change: SizedChange, patch: string | undefined): string | undefined {
  if (isSecret(change)) return "secret";
  if (change.binary) return "binary";
  if (LOCKFILE.test(change.path)) return "lockfile";
  if (GENERATED_NAME.test(change.path)) return "generated";
  if (patch === undefined) return undefined;
  const top = /\n@@ \S+ \+1[, ].*\n((?:.*\n){1,5})/.exec(patch.slice(0, 2000))?.[1];
  if (top && GENERATED_MARK.test(top)) return "generated";
  const isProse = /\.(md|mdx|txt|rst)$/.test(change.path);
  return !isProse && patch.length / (lineCount(change) + 10) > MINIFIED_LINE ? "minified" : undefined;
}

function lineCount({ additions, deletions }: FileChange): number {
  return additions + deletions;
}
