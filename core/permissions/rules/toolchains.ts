import { table } from "../shell/options.ts";

/** A program that tests, lints, checks types, formats or builds. */
export interface Tool {
  /** The subcommands that do so, in the notation of the bans. Without it, any use does. */
  does?: string;
  /** It takes several tasks at once, and each must match. */
  tasks?: RegExp;
  /** It also does so without a subcommand. */
  bare?: boolean;
  /** Its options that take a value, as far as that could be mistaken for a subcommand or task. */
  valued?: string;
  /** Arguments that make it do something else. */
  risky?: RegExp;
  /** Arguments that make it run a program or code that they name. */
  launches?: RegExp;
}

export const SIDE_EFFECT = /deploy|publish|release|migrat|seed|(?<!p)reset/i;
export const ROUTINE_SCRIPT = /^(test|lint|typecheck|type-check|check|build|format|validate)s?(?![a-z])/;

export const ROUTINE_TARGET = new RegExp(
  /^(test|lint|typecheck|type-check|check|build|format|validate|fmt|vet|all$|unit|cover(age)?|verify|compile|help$)s?(?![a-z])/
    .source + `(?!.*(${SIDE_EFFECT.source}|push|install))`,
);
const GRADLE_TASK =
  /(^|:)(test|check|build|assemble|bundle|compile|lint|clean|classes|jar$|bootJar|javadoc|tasks|projects|dependencies|help|spotless|ktlint|ktfmt|detekt|jacoco|kover|pmd|spotbugs|[a-z]+Test$)(?!.*(Deploy|Publish|Upload|Push|Migrat))[^:]*$/;
const MAVEN_GOAL =
  /^(clean|validate|compile|test-compile|test|package|verify|integration-test|(spotless|checkstyle|pmd|spotbugs|fmt|jacoco|surefire):[\w-]+|dependency:(tree|list|analyze))$/;

export const TOOLS = table<Tool>({
  "tsc tsgo vue-tsc svelte-check eslint oxlint oxfmt prettier stylelint markdownlint markdownlint-cli2 jest mocha ava tap jasmine knip tsup esbuild shellcheck shfmt":
    { risky: /^--init$/ },
  cloc: { risky: /^--?(out|report-file|strip|sql|found|ignored|counted|categorized|write)/, launches: /^--?extract/ },
  vitest: { risky: /^(init|--ui|--api)$/ },
  "biome dprint": { does: "check|lint|format|fmt|ci" },
  "vite next nuxt nuxi astro ng nest react-scripts vue-cli-service": { does: "build|lint|test|check|typecheck" },
  "webpack rollup": { does: "build", bare: true, valued: "-c --config --mode", launches: /^(-p|--plugin)$/ },
  playwright: { does: "test" },
  cypress: { does: "run", risky: /^--record$/ },
  "turbo nx": {
    tasks: new RegExp(`^(run|run-many|affected)$|${ROUTINE_TARGET.source}`),
    valued: "-F --filter -p --projects",
    risky: SIDE_EFFECT,
  },
  deno: { does: "test|lint|fmt|check", launches: /^(https?|npm|jsr|data):/ },
  bun: { does: "test|build" },
  "npm pnpm yarn": {
    does: "ls|list|why|explain|root|prefix|bin, pkg get, workspaces list|info",
    launches: /^(init|innit|create|explore|edit|set|--editor|--browser|--git)(=|$)/,
  },

  "flutter dart": {
    does: "test|analyze|format|fix|build|compile|gen-l10n|doctor, pub deps, run build_runner build, pub run build_runner build",
  },

  "pytest py.test mypy pyright basedpyright flake8 pylint black isort autopep8 yapf bandit pycodestyle pydocstyle unittest py_compile compileall json.tool":
    { risky: /^--(install-types|pastebin|basetemp)/ },
  "tox nox": { risky: /deploy|publish|release/, launches: /^((exec|e)$|-x|--override)/ },
  "ruff ty": { does: "check|format|rule" },
  coverage: { does: "report|html|xml|json|combine" },
  pip: { does: "list|show|freeze|check" },
  "manage.py": { does: "test|check" },

  go: {
    does: "test|build|vet|fmt|list|doc|version|env, mod verify|graph|why, tool cover",
    valued: "-C",
    risky: /^--?[wu]$/,
    launches: /^--?(exec|toolexec|vettool)(=|$)|-extld[= ]|\w@(latest|v\d)/,
  },
  "gofmt gofumpt goimports staticcheck rustfmt ktlint": {},
  ctest: { risky: /^(-[DMT]|--dashboard|--test-action)/, launches: /^(-S|--script|--build-and-test|--test-command)/ },
  "golangci-lint": { does: "run|fmt" },

  cargo: {
    does: "test|t|check|c|build|b|clippy|fmt|doc|bench|tree|metadata, nextest run|list",
    risky: /^(-Z|--open)/,
    launches: /^--config/,
  },

  "gradle gradlew": {
    tasks: GRADLE_TASK,
    valued: "--tests -x --exclude-task -p --project-dir --console --configuration --warning-mode",
    risky: /^--scan/,
    launches: /^(-I|--init-script)/,
  },
  "mvn mvnw": { tasks: MAVEN_GOAL, valued: "-pl -f -P -T -D --projects --file", launches: /^exec:|exec\.executable/ },
  sbt: { tasks: /^(\w+\/)?(clean|compile|test|test(Only|Quick)( [\w.* -]+)?|scalafmt\w*)$/ },
  javac: {},
  cmake: { risky: /^(--install|(--target=)?(install|deploy|publish)\S*)$/, launches: /^(-E$|-P)/ },

  dotnet: {
    does: "build|test|format|clean, list package|reference, sln list",
    risky: /^[-/]+(t|target):.*(publish|push|deploy)/i,
  },

  "make gmake just": {
    tasks: ROUTINE_TARGET,
    bare: true,
    valued: "-C -f --directory --file",
    launches:
      /^(-\w*E|--ev|--command|-c$|--shell|(-f|--\w+=)?-$|(-f|--\w+=)?\/dev\/|(SHELL|MAKE\w*|\.\w+|CC|CXX)[:+?]?=)|[$`;&|]|!=/,
  },
});

/** With nothing but one of these, a program of the stacks above only describes itself. */
export const SELF_DESCRIPTION = /^(--version|-version|--help|-v|-V|--info)$/;
export const RUNTIMES = "node python java kotlinc rustc rustup ruby gcc g++ clang docker uv poetry npx bash";
