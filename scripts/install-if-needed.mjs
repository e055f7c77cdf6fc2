// Lets `npm test`, `npm run demo` and the like work on a fresh clone, and after `prepare` installed only what builds.
import { execSync } from "node:child_process";
import { existsSync, statSync } from "node:fs";

// Until its install script has run, OpenCode's binary is a short placeholder.
const binary = "node_modules/@opencode/cli/bin/opencode.exe";
if (!existsSync(binary) || statSync(binary).size < 100_000) {
  execSync("npm ci --include=dev --include=optional --loglevel=error", { stdio: "inherit" });
}
