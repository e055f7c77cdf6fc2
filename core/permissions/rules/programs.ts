import { table } from "../shell/options.ts";

const setOf = (names: string): ReadonlySet<string> => new Set(names.split(" "));

/** They open no file and start no program, whatever their arguments are. */
export const INERT = setOf(
  ": true false wait sleep seq expr basename tr uname arch whoami id uptime clear type whereis locale",
);

/** Besides the readers, printers and builtins, these change no file unless they are asked about. */
export const PASSIVE = setOf("git find xargs env command timeout nice sh bash eval");

export const POSIX_SHELLS = setOf("sh bash dash ash ksh mksh zsh");
/** Their language is only close enough to bash for a denied command to be recognised. */
export const OTHER_SHELLS = setOf("fish csh tcsh nu pwsh powershell cmd iex invoke-expression");
export const INTERPRETERS = setOf("node deno bun tsx ts-node python ruby perl php lua");
export const DOWNLOADERS = setOf("curl wget fetch http https xh aria2c iwr irm invoke-webrequest invoke-restmethod");

/** Their first arguments do not say what they will do, so `always` covers just the very command. */
export const EXACT_ONLY = setOf(
  "rm rmdir mv cp ln dd chmod chown kill pkill killall tee curl wget ssh scp rsync nc psql mysql sqlite3",
);

/** Where a program that is given by path is the one that its name suggests. */
export const SYSTEM_FOLDER = /^(\/usr(\/local)?|\/opt\/homebrew)?\/bin\/[^/]+$/;
export const PROJECT_TOOL = /(^|\/)((node_modules\/\.bin|\.?venv\/(bin|Scripts))\/[^/]+|(gradlew|mvnw)(\.bat|\.cmd)?)$/;

/** A program that runs the command in its arguments. */
export interface Wrapper {
  /** Its options that take a value. */
  valued?: string;
  /** How many operands come before the command. */
  skip?: number;
  /** The subcommands that run one, if it has others too. */
  verbs?: string;
  /** Its options whose value is a command line. */
  script?: string;
  /** It joins its operands and hands them to a shell. */
  joins?: boolean;
  /** It adds nothing to ask about, as long as it has no options but these. Any other wrapper is asked. */
  plain?: string;
}

const UV_VALUED =
  "--with --with-requirements --from --python -p --project --directory --package --extra --group --env-file";

export const WRAPPERS = table<Wrapper>({
  "builtin nohup noglob chronic": { plain: "" },
  "command exec": { valued: "-a", plain: "-p" },
  time: { valued: "-f -o --format --output", plain: "-p -v -l -f" },
  nice: { valued: "-n --adjustment", plain: "-n" },
  "timeout gtimeout": {
    valued: "-s -k --signal --kill-after",
    skip: 1,
    plain: "-s -k --signal --kill-after --foreground --preserve-status",
  },
  stdbuf: { valued: "-i -o -e", plain: "-i -o -e" },
  "xvfb-run": { valued: "-s -n -e -f -p -w --server-args", plain: "-a --auto-servernum" },
  jobs: { plain: "-l -p -r -s" },
  fvm: { plain: "" },
  uv: {
    verbs: "run",
    valued: UV_VALUED,
    plain: "-q --quiet --frozen --locked --no-sync --offline --extra --all-extras --group --dev --package",
  },
  "poetry pipenv pdm hatch rye": { verbs: "run", valued: "-C --directory", plain: "" },
  bundle: { verbs: "exec", plain: "" },
  uvx: { valued: UV_VALUED },
  pipx: { verbs: "run", valued: "--spec --python" },
  "conda mamba micromamba": { verbs: "run", valued: "-n --name -p --prefix --cwd" },
  "asdf rbenv pyenv": { verbs: "exec" },
  "mise direnv": { verbs: "exec x", skip: 1 },
  rustup: { verbs: "run", skip: 1 },
  "setsid busybox unbuffer caffeinate corepack fakeroot winpty wsl xcrun valgrind proxychains torsocks": {},
  "ionice strace ltrace": { valued: "-c -n -o -e -p -s -u" },
  "taskset chrt chroot": { skip: 1 },
  "dotenv dotenvx": { valued: "-e -f -v" },
  flock: { valued: "-w -E -c --timeout --command", skip: 1, script: "-c --command" },
  "script nix-shell": { valued: "-c --command --run", skip: 1, script: "-c --command --run" },
  "watch parallel entr": { valued: "-n -j --interval --jobs", joins: true },
  ssh: { valued: "-p -i -o -l -F -J -L -R -D", skip: 1, joins: true },
});

/** Any of their arguments may be a command line. */
export const COMMAND_RUNNERS = setOf(
  "concurrently hyperfine nodemon watchexec tmux screen start-server-and-test cross-env-shell",
);
