import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join } from "node:path";

const TOOLS = join(homedir(), ".cache/archer-ci/tools");

function find(names: string[], variable: string, howToGet: string) {
  const folders = [join(TOOLS, "bin"), ...(process.env.PATH ?? "").split(delimiter)];
  const candidates = folders.flatMap((folder) => names.map((name) => join(folder, name)));
  const path = process.env[variable] ?? candidates.find((candidate) => existsSync(candidate));
  if (path && existsSync(path)) return realpathSync(path);
  throw new Error(`The editor tests need ${names[0]}. Get it with \`${howToGet}\`, or set ${variable} to its path.`);
}

export function chromiumPath() {
  return find(["chromium", "chromium-browser", "google-chrome"], "CHROMIUM", "apt-get install chromium");
}

/** The program and its first arguments. */
export function codeServerCommand() {
  const launcher = find(["code-server"], "CODE_SERVER", `micromamba create -y -p ${TOOLS} -c conda-forge code-server`);
  // conda-forge's launcher would take whatever Node is first on PATH, and not the one that it came with.
  const prefix = dirname(dirname(launcher));
  const entry = join(prefix, "share/code-server/out/node/entry.js");
  return existsSync(entry) ? [join(prefix, "bin/node"), entry] : [launcher];
}
