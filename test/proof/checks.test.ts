import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { excerptOf, findChecks, runCheck } from "../../core/proof/index.ts";
import { createSandbox } from "../support/sandbox.ts";
import { folderWith } from "./folder.ts";

const scripts = (entries, more = {}) => ({ "package.json": JSON.stringify({ scripts: entries, ...more }) });
const JEST = JSON.stringify({ scripts: { test: "jest" } });
const UNITTEST = "import unittest\n";
const PYTEST = "def test_a(): pass\n";

describe("finding checks", () => {
  // The search asks only whether a tool is there, and asks Python which modules it has.
  const checksWith = (files, tools) => {
    const standIns = tools.split(" ").map((tool) => [tool, "#!/bin/sh\necho pytest ruff\n"]);
    return findChecks(folderWith(files), { PATH: folderWith(Object.fromEntries(standIns)) }, async () => []);
  };

  test.each([
    [
      scripts({ test: "vitest", lint: "eslint .", typecheck: "tsc", build: "tsc" }),
      "npm",
      "npm run typecheck|npm run lint|npm test",
    ],
    [{ ...scripts({ test: "jest" }), "pnpm-lock.yaml": "" }, "npm pnpm", "pnpm test"],
    [{ ...scripts({ test: "jest" }), "yarn.lock": "" }, "npm", "npm test"],
    [{ ...scripts({ test: "jest" }, { packageManager: "bun@1.2.0" }), "yarn.lock": "" }, "bun yarn", "bun run test"],
    [scripts({ test: "jest" }), "git", ""],
    [scripts({ test: 'echo "Error: no test specified" && exit 1' }), "npm", ""],
    [
      scripts({ test: "jest --watch", "test:ci": "jest --watchAll=false", lint: "eslint --fix ." }),
      "npm",
      "npm run test:ci",
    ],
    [scripts({ lint: "run-s lint:*", "lint:a": "prettier -w .", typecheck: "tsc -w", check: "oxfmt" }), "npm", ""],
    [scripts({ test: "jest", pretest: "npm run format", format: "biome format --write" }), "npm", ""],
    [scripts({ lint: "oxfmt --check", check: "npm run lint && npm run check" }), "npm", "npm run lint"],
    [scripts({ check: "svelte-check" }), "npm", "npm run check"],
    [{ "package.json": "{" }, "npm", ""],
    [{ "tests/test_a.py": UNITTEST }, "python3", "python3 -m unittest discover -s tests"],
    [{ "tests/test_a.py": UNITTEST, "tests/__init__.py": "" }, "python", "python -m unittest discover"],
    [{ "a_test.py": UNITTEST }, "python3", 'python3 -m unittest discover -p "*test*.py"'],
    [
      { "tests/unit/test_a.py": PYTEST, "pyproject.toml": "[tool.ruff.lint]\n[tool.mypy]" },
      "python3",
      "python3 -m ruff check --no-fix .|python3 -m pytest",
    ],
    [{ "test_a.py": PYTEST, ".venv/bin/python": "#!/bin/sh\necho pytest" }, "python3", ".venv/bin/python -m pytest"],
    [{ "test_a.py": PYTEST, "venv/bin/python": "#!/bin/sh\n" }, "python3", ""],
    [{ "test_a.py": PYTEST, "uv.lock": '\nname = "pytest"' }, "uv", "uv run --frozen python -m pytest"],
    [{ "manage.py": "", "poetry.lock": "" }, "poetry", "poetry run python manage.py test"],
    [{ "go.mod": "", "Cargo.toml": "", Makefile: "test:\n\tgo test" }, "go make", "go vet ./...|go test ./..."],
    [{ "Cargo.toml": "" }, "cargo", "cargo test"],
    [{ "pubspec.yaml": "flutter:\n  sdk: flutter", "test/a.dart": "" }, "flutter dart", "flutter analyze|flutter test"],
    [{ "pubspec.yaml": "name: a" }, "flutter dart", "dart analyze"],
    [{ "build.gradle.kts": "", gradlew: "" }, "java", "./gradlew test"],
    [{ "pom.xml": "" }, "mvn", "mvn -B test"],
    [{ "A.sln": "", "A.csproj": "" }, "dotnet", 'dotnet test "A.sln"'],
    [{ Makefile: "test := 1\ncheck: all\n\t./run\nlint: fmt\n\truff check\nfmt:\n\t@black .\n" }, "make", "make check"],
    [scripts({ test: "ng test" }), "npm", "npm test -- --watch=false"],
    [{ "Cargo.toml": "[package]\n[workspace]", "a/Cargo.toml": "" }, "cargo", "cargo test --workspace"],
    [
      { ...scripts({ lint: "eslint ." }), Makefile: "lint:\n\tx\ntest:\n\t./run" },
      "npm make",
      "npm run lint|make test",
    ],
    [
      {
        "back end/go.mod": "",
        "apps/web/package.json": JEST,
        "examples/go.mod": "",
        "a;b/go.mod": "",
        "lib/go.mod": "",
        "lib/.git": "",
      },
      "go npm",
      'cd apps/web && npm test|cd "back end" && go vet ./...|cd "back end" && go test ./...',
    ],
    [
      { ...scripts({ lint: "eslint ." }), "pnpm-lock.yaml": "", "packages/a/package.json": JEST },
      "pnpm",
      "pnpm run lint|cd packages/a && pnpm test",
    ],
    [
      {
        "package.json": JEST,
        "web/package.json": JEST,
        "api/pyproject.toml": "",
        "api/test_a.py": PYTEST,
        ".venv/bin/python": "#!/bin/sh\necho pytest",
      },
      "npm",
      "npm test|cd api && ../.venv/bin/python -m pytest",
    ],
    [
      { ...scripts({ lint: "eslint ." }), "web/package.json": JSON.stringify({ scripts: { lint: "a", test: "b" } }) },
      "npm",
      "npm run lint|cd web && npm test",
    ],
    [{ Makefile: "test:\n\tmake -C api test", "api/go.mod": "" }, "go make", "make test"],
  ])("%j with %s", async (files, tools, expected) => {
    expect((await checksWith(files, tools)).join("|")).toBe(expected);
  });
});

test("a check runs without input under CI, and ends with everything that it started", async () => {
  const box = await createSandbox();
  const logFile = join(box.root, "checks", "a.log");
  const run = (command, more = {}) => {
    const { signal } = new AbortController();
    return runCheck({ command, cwd: box.repo, env: box.env, logFile, timeoutMs: 100_000, signal, ...more });
  };

  expect(await run("cat; echo $CI; echo bad >&2; sleep 600 & ls")).toMatchObject({ passed: true, timedOut: false });
  expect(readFileSync(logFile, "utf8")).toBe("true\nbad\nREADME.md\n");
  expect(await run("no-such-tool")).toMatchObject({ passed: false, timedOut: false });
  expect(await run("trap 'exit 0' TERM; sleep 600", { timeoutMs: 200 })).toMatchObject({
    passed: false,
    timedOut: true,
  });
  expect(readFileSync(logFile, "utf8")).toContain("Archer ended this check");
  await expect(run("sleep 600", { signal: AbortSignal.timeout(100) })).rejects.toThrow();
  expect(box.processes()).toEqual([]);
});

describe("the excerpt", () => {
  const excerpt = (log) => excerptOf(join(folderWith({ log }), "log"));
  const passing = (count) => "ok 1 - reports an error when it fails\n".repeat(count);

  test("is the whole of a short log, without colours", async () => {
    const log = `${passing(150)}not ok 2\n${passing(100)}`;
    expect(await excerpt(`\u001b[31mred\u001b[0m\r\n${log}`)).toBe(`red\n${log.trimEnd()}`);
  });

  test("keeps the start, the failure in the middle and the end of a long one", async () => {
    const middle = `not ok 2 - adds\n  expected: 4\n${passing(50_000)}${"é".repeat(3_000_000)}`;
    const text = await excerpt(`> node --test\n${passing(50_000)}${middle}\n# fail 1`);
    expect(text).toMatch(/^> node --test\n.*left out.*not ok 2 - adds\n {2}expected: 4.*left out.*# fail 1$/s);
    expect(Buffer.byteLength(text)).toBeLessThan(13_000);
  });

  test("stays bounded when everything fails", async () => {
    expect(Buffer.byteLength(await excerpt("FAIL a\n".repeat(100_000)))).toBeLessThan(13_000);
  });
});
