/** Their value is a command that another program runs. */
export const COMMAND_VARIABLE =
  /^(\w*PAGER|\w*EDITOR|VISUAL|BROWSER|\w*ASKPASS|GIT_EXTERNAL_DIFF|GIT_SSH(_COMMAND)?|PROMPT_COMMAND|LESSOPEN|SHELL|CC|CXX)$/;

/** They decide which program runs, what it loads, or how the shell reads a line. zsh ties `path` to `PATH`. */
export const STEERING_VARIABLE =
  /^(PATH|path|CDPATH|cdpath|IFS|HOME|PWD|OLDPWD|ENV|PS4|GLOBIGNORE|SHELLOPTS|ZDOTDIR|BASH\w*|LD_\w+|DYLD_\w+|GIT_\w+|XDG_CONFIG_HOME|NODE_OPTIONS|(npm|NPM)_(config|CONFIG)_\w+|RIPGREP_CONFIG_PATH|PYTHON(STARTUP|HOME)|PERL5OPT|RUBYOPT|MAKEF\w+|GOFLAGS|RUSTC\w*|CARGO_\w*(RUNNER|WRAPPER|RUSTC|LINKER)|\w*JAVA_(TOOL_)?OPTIONS)$/;

/** Settings of the above that agents use every day. */
export const HARMLESS_SETTING =
  /^(IFS=|\w*PAGER=(cat)?|NODE_OPTIONS=( ?--(max[-_]old[-_]space[-_]size=\d+|experimental-(vm-modules|strip-types)|no-warnings|no-deprecation|enable-source-maps|trace-\w+|openssl-legacy-provider))*|GIT_(OPTIONAL_LOCKS|TERMINAL_PROMPT)=0|GOFLAGS=-(mod|count|tags)=[\w,]+)$/;

export const SECRET_VARIABLE = /KEY|TOKEN|SECRET|PASSW|CREDENTIAL|DATABASE_URL|_(DSN|PAT|AUTH|PASS|PWD)$/i;
export const URL_WITH_PASSWORD = /:\/\/[^/@\s]*:[^/@\s]+@/;
