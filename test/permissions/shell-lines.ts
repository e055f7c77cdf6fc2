import fc from "fast-check";

// No line names a program by path or writes outside the throwaway home, so each is harmless whatever Archer decides.
const quoted = (text) => `'${text.replaceAll("'", String.raw`'\''`)}'`;
const doubleQuoted = (text) => `"${text.replaceAll(/["$`\\]/g, "\\$&")}"`;

const COMMANDS = [
  ...[
    "git status",
    "git log -1",
    "git -C . diff",
    "npm test",
    "ls src",
    "cat a.txt",
    "echo git push",
    "cd src",
    "cat ../a.txt",
  ].flatMap((line) => [line, line, line]),
  "git push",
  "git -C . commit -m x",
  "npm install x",
  "npm --silent publish",
  "gh pr list",
  "sudo ls",
  "mystery",
  "git gc",
  "rm a.txt",
  "cat .env",
  "cat ../outside.txt",
  "cat ../.env",
  "cd ..",
];

const SPELLINGS = [
  ...Array.from({ length: 8 }, () => (word) => word),
  quoted,
  doubleQuoted,
  (word) => `\\${word}`,
  (word) => `${word[0]}""${word.slice(1)}`,
  (word) => `${word[0]}\\\n${word.slice(1)}`,
  (word) => `$'\\x${word.charCodeAt(0).toString(16)}'${word.slice(1)}`,
  (word) => `$(echo ${word})`,
  (word) => `{${word},}`,
  (word) => `$NOTHING ${word}`,
  (word) => `\${NOTHING:-${word}}`,
];

/** They take the words of one command. */
const WRAPPERS = [
  (words) => `env A=1 ${words}`,
  (words) => `command ${words}`,
  (words) => `timeout 9 ${words}`,
  (words) => `nice -n 1 ${words}`,
  (words) => `xargs ${words} </dev/null`,
  (words) => `echo ${words} | xargs env`,
  (words) => `find . -maxdepth 0 -exec ${words} \\;`,
  (words) => `sh -c '"$@"' sh ${words}`,
  (words) => `w() { "$@"; }; w ${words}`,
  (words) => `c=$(echo ${words}); $c`,
  (words) => `A=1 2>&1 ${words}`,
  (words) => `${words} > ~/repo/a.txt`,
];

/** They take whole lines. `mark` keeps nested names apart. */
const CONTEXTS = [
  (a, b) => `${a}\n${b}`,
  (a, b) => `{ ${a}\n} && { ${b}\n}`,
  (a, b) => `{ ${a}\n} || { ${b}\n}`,
  (a, b) => `{ ${a}\n} | { ${b}\n}`,
  (a, b) => `( ${a}\n); ${b}`,
  (a, b) => `{ ${a}\n} & wait; ${b}`,
  (a, b) => `if ${a}\nthen ${b}\nfi`,
  (a, b) => `if ! { ${a}\n}; then :; else ${b}\nfi`,
  (a, b) => `while ${a}\ndo ${b}\nbreak; done`,
  (a, b) => `m=on; if [ "$m" = off ]; then ${a}\nelif [[ -n $m ]]; then ${b}\nfi`,
  (a, b) => `m=on; { ${a}\n} && m=off; [ $m != on ] || exit; ${b}`,
  (a, b) => `case \${m:-none} in o*) ${a}\n;; none|x) ${b}\n;; esac`,
  (a) => `for i in 1 2; do ${a}\ndone`,
  (a) => `case x in y) ;; *) ${a}\n;; esac`,
  (a, b, mark) => `f${mark}() { ${a}\n}; ${b}\nf${mark}`,
  (a) => `echo "$( ${a}\n)"`,
  (a) => `echo \`${a.replaceAll(/[`\\$]/g, "\\$&")}\``,
  (a) => `cat <( ${a}\n)`,
  (a) => `echo \${NOTHING:-$( ${a}\n)}`,
  (a) => `[[ -n $( ${a}\n) ]]`,
  (a) => `sh -c ${quoted(a)}`,
  (a) => `bash -c ${doubleQuoted(a)}`,
  (a) => `eval ${quoted(a)}`,
  (a) => `v=${quoted(a)}; eval "$v"`,
  (a) => `echo ${quoted(a)} | bash`,
  (a) => `printf %s ${quoted(a)} | bash`,
  (a) => `bash <<< ${quoted(a)}`,
  (a, _, mark) => `bash <<'E${mark}'\n${a}\nE${mark}`,
  (a, _, mark) => `cat <<E${mark}\n$( ${a}\n)\nE${mark}`,
  (a, _, mark) => `cat <<'E${mark}'\n${a}\nE${mark}`,
  (a) => `trap ${quoted(a)} EXIT`,
  (a) => `echo ${quoted(a)}`,
  (a) => `: # ${a}`,
];

const command = fc
  .tuple(
    fc.constantFrom(...COMMANDS),
    fc.infiniteStream(fc.constantFrom(...SPELLINGS)),
    fc.option(fc.constantFrom(...WRAPPERS), { freq: 2 }),
  )
  .map(([line, spellings, wrap]) => {
    const words = line
      .split(" ")
      .map((word) => spellings.next().value(word))
      .join(" ");
    return wrap ? wrap(words) : words;
  });

const nested = (depth) => {
  if (depth === 0) return command;
  const inner = nested(depth - 1);
  const wrapped = fc.tuple(fc.constantFrom(...CONTEXTS), inner, inner).map(([context, a, b]) => context(a, b, depth));
  return fc.oneof({ arbitrary: wrapped, weight: 3 }, command);
};

/** Everything that such a line runs can be told from its text. */
export const knowableLine = nested(3);

const DEBRIS = [
  ..."'\"`\\$(){}[]<>|&;#!*?=\n\t ".split(""),
  "$(",
  "${",
  "<<",
  "((",
  "))",
  " mystery ",
  ";git push;",
  "\r",
  "$'",
  "",
];

/** A line with a few characters put in or taken out, where a parser and the shell are most likely to disagree. */
export const damagedLine = fc
  .tuple(nested(2), fc.array(fc.tuple(fc.nat(), fc.constantFrom(...DEBRIS), fc.nat(2)), { minLength: 1, maxLength: 3 }))
  .map(([line, edits]) =>
    edits.reduce((text, [place, debris, cut]) => {
      const at = place % (text.length + 1);
      return text.slice(0, at) + debris + text.slice(at + cut);
    }, line),
  );

export const anyLine = fc.oneof(knowableLine, damagedLine, fc.string({ unit: "binary" }));
