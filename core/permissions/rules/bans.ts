import { table } from "../shell/options.ts";

export interface Ban {
  why: string;
  installs?: boolean;
}

const INSTALLING: Ban = { why: "installing packages is the user's decision", installs: true };
export const COMMITTING: Ban = { why: "Archer makes the commits; leave the changes in the working tree" };
const PUBLISHING: Ban = { why: "publishing and deploying are the user's" };
export const PIPED_DOWNLOAD: Ban = { why: "a download must not be run unread" };
export const WIPING: Ban = { why: "it would delete the root folder, the home folder or the repository" };

/**
 * By program, the subcommands that are denied: `a|b` are alternatives, a space leads to the next word,
 * and a comma to the next subcommand. `*` denies the whole program. A word may be cut short after its `~`.
 */
export const BANS: [Ban, ReadonlyMap<string, string>][] = [
  [{ why: "agents get no other user's rights" }, table({ "sudo sudoedit doas su pkexec run0 runas gsudo": "*" })],
  [{ why: "what goes to the code host is the user's decision" }, table({ "gh hub glab": "*" })],
  [
    INSTALLING,
    table({
      npm: "i~nstall|is~ntall|add|ci|clean-install|ic|install-cl~ean|install-t~est|it|install-ci~-test|clean-install-~test|cit|sit|u~pdate|ud~pate|upg~rade|un~install|unl~ink|rem~ove|rm|r|lin~k|ln|ded~upe|dd~p|pru~ne, audit fix",
      "pnpm bun":
        "install|i|add|a|ci|install-test|it|update|up|upgrade|remove|rm|uninstall|un|link|dedupe|fetch, recursive|multi|m install|i|add|update|up|remove|rm",
      yarn: "install|add|upgrade|up|upgrade-interactive|remove|link|dedupe, global add|upgrade|remove, workspaces focus",
      deno: "install|add|remove",
      corepack: "install|use|up",
      "pip pipx": "install|uninstall|inject|upgrade",
      uv: "add|remove|sync, pip install|uninstall|sync, tool|python install|upgrade",
      "poetry pipenv pdm rye": "install|add|remove|uninstall|update|sync",
      "conda mamba micromamba": "install|create|update|remove, env create|update",
      "easy_install pip-sync ensurepip": "*",
      "setup.py": "install|develop",
      go: "get|install",
      cargo: "install|binstall|add|uninstall",
      rustup: "install|update, toolchain install, component|target add",
      "flutter dart": "pub|packages add|get|upgrade|remove|downgrade, pub global activate",
      dotnet: "add package, add * package, package add, tool|workload install|update",
      "gem bundle composer pod nuget": "install|i|add|require|update",
      "apt apt-get aptitude dnf yum zypper apk brew port snap flatpak choco winget scoop":
        "install|reinstall|in|add|upgrade|dist-upgrade|bundle|update|remove|purge|uninstall",
      "playwright cypress expo nvm asdf mise": "install|install-deps",
    }),
  ],
  [
    PUBLISHING,
    table({
      "npm pnpm bun": "pu~blish|unp~ublish|deprecate, dist-tag|dist-tags add|rm",
      yarn: "publish, npm publish, npm tag add|remove",
      "deno jsr lerna changeset vsce ovsx uv poetry pdm hatch flit rye melos": "publish|unpublish",
      "semantic-release release-it np gh-pages surge": "*",
      cargo: "publish|yank|release",
      twine: "upload",
      "gem nuget": "push|yank",
      pod: "trunk push",
      "flutter dart": "pub|packages publish",
      dotnet: "nuget push|delete",
      goreleaser: "release",
      "docker podman buildah": "push, image|compose|manifest push, stack deploy",
      "docker-compose": "push",
      "kubectl oc": "apply|create|delete|replace|patch|edit|scale|set|drain, rollout restart|undo",
      helm: "install|upgrade|uninstall|delete|rollback|push",
      "terraform tofu terragrunt": "apply|destroy",
      pulumi: "up|update|destroy",
      "vercel netlify firebase fly flyctl wrangler serverless sls cdk sam sst kamal eb amplify":
        "deploy|publish|destroy|promote|rollback, pages|versions deploy",
      railway: "up",
      heroku: "container:push|container:release|rollback",
      cap: "deploy, * deploy",
      eas: "submit|update|deploy",
      fastlane: "deliver|supply|pilot|release|deploy|beta",
      supabase: "db push, functions deploy",
      gcloud: "app|run|functions deploy, builds submit",
      aws: "deploy, cloudformation deploy|create-stack|update-stack|delete-stack, lambda update-function-code",
      az: "webapp|functionapp|containerapp deploy|up",
    }),
  ],
  [COMMITTING, table({ "standard-version commit-and-tag-version": "*", lerna: "version" })],
];

/** Programs that do it when they are given no subcommand. */
export const BANNED_WHEN_BARE = table({ "yarn bundle": INSTALLING, vercel: PUBLISHING });

/** Where no subcommand says it: by program, a pattern for its arguments, each of which stands between two spaces. */
export const BANNED_ARGUMENTS: [Ban, ReadonlyMap<string, RegExp>][] = [
  [
    PUBLISHING,
    table({
      "mvn mvnw": / (deploy(:\S*)?|release:(prepare|perform)|scm:(checkin|tag)|site-deploy|jib:build) /,
      "gradle gradlew sbt":
        /[ :+;](publish(?!\w*Local|M2)\w*|uploadArchives|jib|appDistributionUpload\w*|--publishImage)[ ;]/,
      docker: /^(?! (run|exec) ).*([ =]type=registry[ ,]|,push=true[ ,]| --push )/,
      dotnet: /[:;]DeployOnBuild=true/i,
      "setup.py": / upload /,
      vercel: /^ [./]|^(?! (build|dev|env|pull|list|ls) ).* --(prod|prebuilt|target)[ =]/,
    }),
  ],
  [
    INSTALLING,
    table({
      "dpkg rpm nix-env": /^(?! -q).* (-[iU]\w*|--install|--upgrade) /,
      "pacman yay": / -[SU][yu]* /,
      pnpm: /^ audit .*--fix /,
    }),
  ],
  [
    COMMITTING,
    table({
      "npm pnpm yarn bun":
        /^(?!.* --(no-git-tag-version|git-tag-version=false) )( pm)? version (\S+ )*?(--)?(major|minor|patch|pre\w+|new-version|v?\d\S*) /,
    }),
  ],
];

/** A command whose name is computed is taken for one of these if its name or first argument suggests it. */
export const LIKELY_PROGRAMS = { git: /git\S* | (push|commit)$/i, npm: /(pm|yarn)\S* | publish$/i };

/** Subcommands that are never an option's value, so that `npm -s run install` is no `npm install`. */
export const PLAIN_VERB = /^(run|run-script|exec|test|ls|list|view|info|show|why|help|search|get)$/;
