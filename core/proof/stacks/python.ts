import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import { execa } from "execa";
import type { Project } from "./project.ts";

const TEST_FILE = /^(test.*|.*_test)\.py$/;
const SETTINGS = ["pyproject.toml", "setup.cfg", "tox.ini"];
const TOOLS = ["ruff", "flake8", "mypy", "pytest"];
const LIST_INSTALLED = "import sys, importlib.util as u; print(*filter(u.find_spec, sys.argv[1:]))";

interface Python {
  /** The command that starts the project's interpreter. */
  command: string;
  tools: string[];
}

export async function pythonChecks(project: Project): Promise<string[]> {
  const tests = await testsOf(project);
  if (!tests && !project.has(...SETTINGS, "setup.py", "requirements.txt", "manage.py", "pytest.ini")) return [];
  const python = await pythonOf(project);
  if (!python) return [];

  const settings = (await Promise.all(SETTINGS.map((file) => project.read(file)))).join("\n");
  const isSetUp = (tool: string, ...files: string[]): boolean =>
    python.tools.includes(tool) &&
    (project.has(...files) || new RegExp(`^\\[(tool[.:])?${tool}\\b`, "m").test(settings));
  const checks: string[] = [];
  if (isSetUp("ruff", "ruff.toml", ".ruff.toml")) checks.push("-m ruff check --no-fix .");
  if (isSetUp("flake8", ".flake8")) checks.push("-m flake8");
  if (isSetUp("mypy", "mypy.ini", ".mypy.ini")) checks.push(/^files\s*=/m.test(settings) ? "-m mypy" : "-m mypy .");

  if (isSetUp("pytest", "pytest.ini", "conftest.py")) checks.push("-m pytest");
  else if (project.has("manage.py")) checks.push("manage.py test");
  else if (tests?.unittest) checks.push(tests.unittest);
  else if (tests && python.tools.includes("pytest")) checks.push("-m pytest");
  return checks.map((check) => `${python.command} ${check}`);
}

/** `unittest` is set only where that runner would find every test: it passes when it finds none. */
async function testsOf(project: Project): Promise<{ unittest?: string } | undefined> {
  for (const folder of ["tests", "test", "."]) {
    const names = await project.list(folder);
    const files = names.filter((name) => TEST_FILE.test(name));
    if (files.length === 0) {
      const below = folder === "." ? [] : await Promise.all(names.map((name) => project.list(join(folder, name))));
      if (below.flat().some((name) => TEST_FILE.test(name))) return {};
      continue;
    }
    const sources = (await Promise.all(files.slice(0, 50).map((file) => project.read(join(folder, file))))).join("\n");
    if (!/\bunittest\b/.test(sources) || /^(def test|(import|from) pytest)/m.test(sources)) return {};
    const start = folder === "." || names.includes("__init__.py") ? "" : ` -s ${folder}`;
    const pattern = files.every((name) => name.startsWith("test")) ? "" : ' -p "*test*.py"';
    return { unittest: `-m unittest discover${start}${pattern}` };
  }
  return undefined;
}

async function pythonOf(project: Project): Promise<Python | undefined> {
  const isWindows = process.platform === "win32";
  const inVenv = [".", relative(project.root, (project.top ?? project).root)]
    .flatMap((place) => [join(place, ".venv"), join(place, "venv")])
    .map((folder) => join(folder, isWindows ? "Scripts/python.exe" : "bin/python"))
    .find((path) => existsSync(join(project.root, path)));
  if (inVenv) return { command: inVenv, tools: await installedTools(join(project.root, inVenv), project) };

  // Asking these two would have them create an environment, so their lockfile answers.
  const manager = ["uv", "poetry"].find((name) => project.has(`${name}.lock`) && project.hasTool(name));
  if (manager) {
    const lockfile = await project.read(`${manager}.lock`);
    const tools = TOOLS.filter((tool) => lockfile.includes(`\nname = "${tool}"`));
    return { command: manager === "uv" ? "uv run --frozen python" : "poetry run python", tools };
  }

  const command = (isWindows ? ["py", "python"] : ["python3", "python"]).find((name) => project.hasTool(name));
  return command ? { command, tools: await installedTools(command, project) } : undefined;
}

async function installedTools(python: string, { root, env }: Project): Promise<string[]> {
  const options = { cwd: root, env, extendEnv: false, stdin: "ignore", reject: false, timeout: 10_000 } as const;
  const { stdout, failed } = await execa(python, ["-B", "-c", LIST_INSTALLED, ...TOOLS], options);
  return failed ? [] : stdout.split(/\s+/);
}
