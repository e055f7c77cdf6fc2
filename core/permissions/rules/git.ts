import { table } from "../shell/options.ts";
import { type Ban, COMMITTING } from "./bans.ts";

export const REMOTE: Ban = { why: "git may not reach or change a remote" };
export const HISTORY: Ban = { why: "git may not rewrite or delete history" };
export const SWITCHING: Ban = { why: "the run must stay on its branch and commit" };
export const DISCARDING: Ban = { why: "it would discard uncommitted work, the user's too" };

export const GIT_VALUED =
  "-C -c --git-dir --work-tree --namespace --config-env --super-prefix --attr-source --shallow-file";
export const HARMLESS_GIT_OPTIONS =
  "-C -c -P -v --no-pager --no-optional-locks --literal-pathspecs --no-replace-objects --version";
export const HARMLESS_GIT_SETTING =
  /^(color\.[\w.]+=\w+|core\.(pager=(cat)?|quotepath=\w+)|pager\.\w+=false|diff\.(renames|noprefix|algorithm)=\w+)$/i;

/** A subcommand is denied as a whole, or else with one of `verbs` as its first operand or one of `options`. */
interface GitBan {
  ban: Ban;
  verbs?: string;
  options?: string;
  /** The first operands and options with which it only looks. */
  unless?: string;
}

export const GIT_BANS = table<GitBan>({
  "push pull fetch clone ls-remote send-pack fetch-pack http-push send-email imap-send request-pull svn p4 flow town review":
    { ban: REMOTE },
  remote: { ban: REMOTE, verbs: "add remove rm rename set-url set-head set-branches update prune" },
  "lfs subtree": { ban: REMOTE, verbs: "push pull fetch add merge migrate" },
  submodule: { ban: REMOTE, verbs: "add update deinit" },
  archive: { ban: REMOTE, options: "--remote" },
  "commit commit-tree merge cherry-pick revert am fast-import absorb": { ban: COMMITTING },
  stash: { ban: COMMITTING, unless: "list show" },
  "rebase filter-branch filter-repo update-ref replace prune replay": { ban: HISTORY },
  reflog: { ban: HISTORY, verbs: "expire delete drop" },
  gc: { ban: HISTORY, options: "--prune" },
  branch: { ban: HISTORY, options: "-d -D -m -M -C -f --delete --move --force" },
  tag: { ban: HISTORY, options: "-d -f --delete --force" },
  switch: { ban: SWITCHING },
  bisect: { ban: SWITCHING, unless: "log" },
  worktree: { ban: DISCARDING, verbs: "remove" },
  clean: { ban: DISCARDING, unless: "-n --dry-run" },
  reset: { ban: DISCARDING, options: "--hard --merge --keep" },
  checkout: { ban: DISCARDING, options: "-f --force" },
  "checkout-index": { ban: DISCARDING, options: "-a --all" },
  "read-tree": { ban: DISCARDING, options: "-u" },
});

/** A subcommand only reads as a whole, or else in one of these ways. */
export interface GitRead {
  /** With at most this many operands. */
  operands?: number;
  /** With one of these as its first operand or among its options. */
  with?: string;
  /** But never with one of these options. */
  never?: string;
  /** It shows no file's content. */
  namesOnly?: boolean;
}

export const GIT_READS = table<GitRead>({
  "diff log show blame annotate whatchanged diff-tree diff-index diff-files range-diff cat-file": {
    never: "--output --ext-diff",
  },
  grep: { never: "-O --open-files-in-pager --no-index --untracked --no-exclude-standard" },
  "status ls-files ls-tree rev-parse rev-list merge-base describe name-rev shortlog cherry show-ref show-branch for-each-ref check-ignore check-attr count-objects version":
    { never: "--output", namesOnly: true },
  branch: {
    operands: 0,
    with: "-l --list --contains --no-contains --merged --no-merged --points-at",
    never: "-u -c --copy --set-upstream-to --unset-upstream --edit-description",
  },
  tag: { operands: 0, with: "-l --list --contains --merged --points-at" },
  remote: { operands: 0, with: "get-url" },
  reflog: { operands: 0, with: "show", never: "--output" },
  submodule: { operands: 0, with: "status" },
  "stash worktree notes": { with: "list show", never: "--output --ext-diff" },
  "symbolic-ref": { operands: 1, never: "-d --delete" },
  config: {
    operands: 1,
    with: "get list -l --list --get --get-all --get-regexp",
    never: "-e -f --edit --file --unset --unset-all --remove-section",
  },
  clean: { with: "-n --dry-run", namesOnly: true },
});

/** They run, or store for later, a command that their arguments name. */
export const GIT_LAUNCHERS = /^(config|grep|difftool|mergetool|submodule|hook|for-each-repo|instaweb|web--browse)$/;

/** With these, `git log` shows what the files held. */
export const GIT_PATCH_OPTIONS =
  "-p -u -U -c -L -W --patch --patch-with-stat --patch-with-raw --unified --cc --dd --word-diff --color-words --binary --diff-merges --remerge-diff";

/** Their values are text to look for or to print, not paths. */
export const GIT_TEXT_OPTIONS = "-S -G -L -e --grep --author --format --since --until --sort --exclude";
