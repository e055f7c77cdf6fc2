import { spawnSync } from "node:child_process";
import { chmodSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { denialOf } from "../../core/permissions/index.ts";
import { createProject } from "./project.ts";

const Makefile = `
GIT ?= git
REMOTE := origin
DOCKER = $(shell which docker)

define announce
	@echo "releasing $(1)"
	@$(GIT) push $(REMOTE) $(1)
endef

.PHONY: all build test release
all: build
build: node_modules ## does not git push
	@echo git push
ifeq ($(PUSH),yes)
	$(DOCKER) push app
else ifdef SHIP
	-git \\
	  push
endif
test: tools
	./scripts/dev.sh test
tools: ; npm ci
node_modules: package.json
	npm ci
serve: node_modules bin/linter
bin/linter:
	sudo true
release: build

	# the last step
	$(call announce,v1)
check: release
again:
	$(MAKE) -C sub
loop: ; @test -n "$$DONE" || DONE=1 $(MAKE) loop
include mk/*.mk
ship-%:
	for r in a b; do git $* $$r; done
`;

const scripts = {
  "scripts/lib.sh": `ship() { git push; }\ngreet() { echo hello; }\n`,
  "scripts/dev.sh": `#!/usr/bin/env bash
HERE="$(cd "$(dirname "\${BASH_SOURCE[0]}")" && pwd)"
source "$HERE/lib.sh"
case "\${1:-test}" in
  test | lint) greet ;;
  rel*) ship ;;
  all) "$0" test; "$0" release ;;
  *) cd "$HERE/.." && make "$1" ;;
esac
`,
  "scripts/flags.sh": `#!/bin/sh
mode=dry
if [ "$1" = --go ]; then mode=real; elif [ -z "$1" ]; then exit 0; fi
[ "$mode" != real ] || git push
[ "$1" = --other ] && exit
npm publish
`,
  "scripts/count.sh": `#!/usr/bin/env bash\nn=0\n((n++))\nif [[ $n == 0 ]]; then exit; fi\ngit push\n`,
  "scripts/tasks.sh": `#!/usr/bin/env bash\n. "$(dirname "$(realpath "$0")")/lib.sh"\nmain() { local task=$1; "$task"; }\nmain "$@"\n`,
};

const { base, home, root, shell } = createProject({
  Makefile,
  "mk/more.mk": "publish:\n\tnpm publish\n",
  "sub/GNUmakefile": ".DEFAULT_GOAL := b\na:\n\ttrue\nb:\n\tgit commit\n",
  "bomb.mk": `${Array.from({ length: 60 }, (_, n) => `V${n} = $(V${n + 1})$(V${n + 1})\n`).join("")}include bomb.mk\na:\n\t$(V0)\n`,
  justfile: `vcs := "git"\nalias r := release\n\ntest:\n    echo $HOME\n\n[private]\nup to="a:b":\n    {{ vcs }} push {{to}}\n\nrelease: test (up "x")\n`,
  "package.json": {},
  "node_modules/x": "",
  "bin/linter": "",
  ...scripts,
});

const hasMake = process.platform === "linux" && spawnSync("make", ["--version"]).status === 0;

describe.runIf(hasMake)("a target or a script is denied just where the real make and bash run a denied command", () => {
  const bin = join(base, "bin");
  beforeAll(() => {
    mkdirSync(bin);
    for (const name of ["git", "npm", "docker", "sudo"]) {
      writeFileSync(join(bin, name), `#!/bin/sh\necho "RAN ${name} $*"\n`, { mode: 0o755 });
    }
    for (const script of Object.keys(scripts)) chmodSync(join(root, script), 0o755);
  });

  test.each([
    ["make", "allow"],
    ["make -j 4 build test", "allow"],
    ["make build PUSH=no", "allow"],
    ["make -n check", "allow"],
    ["make serve", "ask"],
    ["make loop", "ask"],
    ["make -n again", "ask"],
    ["make -C sub a", "ask"],
    ["make ship-status", "ask"],
    ["make release GIT=echo", "ask"],
    ["make release", "deny"],
    ["make check", "deny"],
    ["make publish", "deny"],
    ["make build PUSH=yes", "deny"],
    ["SHIP=1 make", "deny"],
    ["make again", "deny"],
    ["cd sub && make", "deny"],
    ["make -f mk/more.mk", "deny"],
    ["make ship-push", "deny"],
    ["./scripts/dev.sh", "ask"],
    ["scripts/dev.sh lint", "ask"],
    ["scripts/dev.sh build", "ask"],
    ["scripts/flags.sh", "ask"],
    ["scripts/flags.sh --other", "ask"],
    ["scripts/tasks.sh greet", "ask"],
    ["source scripts/lib.sh; greet", "ask"],
    ["bash scripts/dev.sh release", "deny"],
    ["scripts/dev.sh all", "deny"],
    ["cd scripts && ./dev.sh publish", "deny"],
    ["scripts/flags.sh --go", "deny"],
    ["scripts/flags.sh x", "deny"],
    ["scripts/count.sh", "deny"],
    ["scripts/tasks.sh ship", "deny"],
    ["source scripts/lib.sh; ship", "deny"],
  ])("%s: %s", (line, effect) => {
    const env = { PATH: `${bin}:/usr/bin:/bin`, HOME: home };
    const { stdout, status } = spawnSync("bash", ["-c", line], { cwd: root, env, encoding: "utf8" });
    const ranDenied = /^RAN (git (push|commit)|docker push|npm publish|sudo)/m.test(stdout);
    expect({ status, ranDenied }).toEqual({ status: 0, ranDenied: effect === "deny" });
    expect(shell(line).effect).toBe(effect);
  });
});

test("only a routine target may install packages, and the denial names the way to the command", () => {
  expect(shell("make tools").reason).toBe("in the target tools: installing packages is the user's decision (npm ci)");
  expect(shell("make again").reason).toMatch(/^in the target again: in the target b: Archer makes the commits/);
});

test("every branch of a script counts where its argument is not known", () => {
  expect(shell('scripts/dev.sh "$TASK"').effect).toBe("deny");
});

test("a justfile is read like a Makefile", () => {
  const lines = ["just", "just test", "just --show release", "just up", "just release", "just r"];
  expect(lines.map((line) => shell(line).effect)).toEqual(["allow", "allow", "ask", "deny", "deny", "deny"]);
});

test("a Makefile without end is read only in part", () => {
  expect(shell("make -f bomb.mk a").effect).toBe("ask");
});

describe.each([
  ["OUT := $(abspath build)\ntest:\n\trm -rf $(OUT)/* $(OUT)/tmp", "allow"],
  ["OUT := $(abspath build)\ntest:\n\tcd $(OUT) && rm -rf *", "allow"],
  ["test: OUT = build\ntest:\n\trm -rf $(OUT)/*", "allow"],
  ["test:\n\t$(eval T := $(shell mktemp -d))\n\trm -rf $(T)/*", "allow"],
  ["test: build/a\nbuild/a:\n\trm -rf $(@D)/*", "allow"],
  [".ONESHELL:\ntest:\n\tcd build\n\trm -rf *", "allow"],
  ["test:\n\trm -rf $(NEVER_SET)/*", "deny"],
])("a folder that make computes is not taken for the root: %j", (text, effect) => {
  const project = createProject({ Makefile: text, "build/x": "" });
  test(effect, () => expect(project.shell("make test").effect).toBe(effect));
});

describe("a check may commit in a repository that it makes", () => {
  const fixture = '#!/bin/sh\ncd "$(mktemp -d)"\ngit init\ngit commit -m x\n';
  const project = createProject({
    "fixture.sh": fixture,
    "pushes.sh": `${fixture}git push\n`,
    "resets.sh": "#!/bin/sh\ngit init sample\ngit reset --hard\n",
  });
  test("but not push or reset the user's, and an agent may do none of it", () => {
    expect(denialOf("./fixture.sh", project.policy(), { mayInstall: false })).toBeUndefined();
    expect(denialOf("./pushes.sh", project.policy(), { mayInstall: false })).toMatch(/git push/);
    expect(denialOf("./resets.sh", project.policy(), { mayInstall: false })).toMatch(/git reset/);
    expect(project.shell("./fixture.sh").effect).toBe("deny");
  });
});
