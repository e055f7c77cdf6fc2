import { table } from "../shell/options.ts";

/** A program that reads the files named by its operands and prints. */
export interface Reader {
  /** Its options whose value is no path. */
  text?: string;
  /** Its options that take a name and a text. */
  pairs?: string;
  /** Its options whose value is a file that it reads. */
  files?: string;
  /** Its options that write or read further files. */
  risky?: string;
  /** Its options after which comes a command that it runs, or a file of code. */
  runs?: string;
  /** The first operand is a pattern or a program, unless one of these options gives that. */
  patternUnless?: string;
  /** Any further operand is a file that it writes. */
  operands?: number;
  /** It shows no file's content. */
  namesOnly?: boolean;
  /** What it prints are whole lines of its input, unless it has one of these options. */
  filterUnless?: string;
}

const CONTEXT = "-e -m -A -B -C --regexp --max-count --context --after-context --before-context";

export const READERS = table<Reader>({
  "cat tac rev nl od hexdump strings cmp comm expand fold md5 md5sum shasum sha1sum sha256sum sha512sum cksum zcat": {},
  "head tail": { text: "-n -c --lines --bytes", filterUnless: "-c --bytes" },
  cut: { text: "-d -f -c -b --delimiter --output-delimiter" },
  paste: { text: "-d --delimiters" },
  "join column": { text: "-s -c -o" },
  sort: { text: "-k -t -S --key", risky: "-o -T --output --files0-from", runs: "--compress-program", filterUnless: "" },
  uniq: { text: "-f -s -w", operands: 1, filterUnless: "-c --count" },
  xxd: { text: "-l -s -c -g", operands: 1 },
  base64: { text: "-w", files: "-i", risky: "-o --output" },
  diff: { text: "-U -C -x -I --exclude", files: "-X --from-file --to-file" },
  "ls stat du df wc realpath readlink": {
    text: "--format --printf --exclude --ignore",
    risky: "--files0-from",
    namesOnly: true,
  },
  file: { risky: "-C -f -m --compile --files-from --magic-file", namesOnly: true },
  tree: { text: "-L -I -P", risky: "-o -R --fromfile", namesOnly: true },
  tokei: { text: "-e --exclude", namesOnly: true },
  "fd fdfind": {
    text: "-e -t -d -E --extension --type --max-depth --exclude",
    files: "--search-path --base-directory",
    runs: "-x -X --exec --exec-batch",
    patternUnless: "",
    namesOnly: true,
  },
  "grep egrep fgrep": {
    text: `${CONTEXT} -d --directories --include --exclude --exclude-dir`,
    files: "-f --file --exclude-from",
    patternUnless: "-e -f --regexp --file",
    filterUnless: "-o -n -c -b -H --only-matching --line-number --count --byte-offset --with-filename",
  },
  rg: {
    text: `${CONTEXT} -g -t -T -r -j -M -d -E --glob --iglob --type --type-not --type-add --replace --max-depth --max-columns --sort --color`,
    files: "-f --file --ignore-file",
    runs: "--pre --hostname-bin",
    patternUnless: "-e -f --regexp --file --files --type-list",
  },
  sed: { text: "-e -l --expression", risky: "-i -I --in-place", runs: "-f --file", patternUnless: "-e --expression" },
  "awk gawk mawk": {
    text: "-F -v",
    risky: "-o -p -d -D --profile --pretty-print --dump-variables",
    runs: "-f -e -E -i -l -W --file --source --exec --include --load",
    patternUnless: "",
  },
  jq: { text: "--indent", pairs: "--arg --argjson", risky: "-f -L --from-file", patternUnless: "" },
  // Its expression may be missing, or follow a subcommand.
  yq: { risky: "-i -s -f --inplace --in-place --from-file --split-exp --split-exp-file" },
});

const SED_ADDRESS = String.raw`(?:[+~]?\d+(?:~\d+)?|\$|/(?:\\.|\[[^\]]*\]|[^\\/[\n])*/I?)`;
const SED_SUBSTITUTION = String.raw`[sy]([^\w\s\\])(?:\\.|\[[^\]]*\]|(?!\1)[^\\[\n])*\1(?:\\.|(?!\1)[^\\\n])*\1[gpiI\d]*`;
const SED_COMMAND = new RegExp(
  String.raw`[\s;]*(?:${SED_ADDRESS}(?:,${SED_ADDRESS})? *)?(?:! *)?(?:[{}]|(?:[pPdDqQnNgGhHxl=]|${SED_SUBSTITUTION}) *(?=[;}\n]|$))`,
  "gy",
);

/** For readers with a language of their own: whether a program in it does no more than print. */
export const ONLY_PRINTS = table<(program: string) => boolean>({
  sed: (program) => /^[\s;]*$/.test(program.replace(SED_COMMAND, "")),
  "awk gawk mawk": (program) =>
    !/system|getline|ENVIRON|ARGV|@/.test(program) &&
    !/print[^;}]*(\/.*)?[>|]/.test(program.replaceAll(/"(?:\\.|[^"\\])*"/g, "")),
  "jq yq": (program) => !/(?<![.\w"])(env|strenv|load\w*|import|include)\b|\$ENV/.test(program),
});
