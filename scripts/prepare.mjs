// npm runs this after installing the dependencies, before packing, and in its clone of a git URL.
import { execSync } from "node:child_process";
import { existsSync, lstatSync, mkdirSync, readFileSync, realpathSync, unlinkSync } from "node:fs";
import { join } from "node:path";

const run = (command) => execSync(command, { stdio: ["ignore", process.stderr, process.stderr] });

// For `npm install -g git+…`, npm prepares the clone as a global install too. That leaves a link to the
// clone, which npm deletes, in the place where the package is then unpacked.
const { npm_config_global: isGlobal, npm_config_global_prefix: prefix, _PACOTE_NO_PREPARE_: gitUrls } = process.env;
if (isGlobal === "true" && gitUrls) {
  const { name } = JSON.parse(readFileSync("package.json", "utf8"));
  const installed = join(prefix, process.platform === "win32" ? "" : "lib", "node_modules", name);
  if (
    lstatSync(installed, { throwIfNoEntry: false })?.isSymbolicLink() &&
    realpathSync(installed) === realpathSync(".")
  ) {
    unlinkSync(installed);
    mkdirSync(installed);
  }
}

if (!existsSync("node_modules/esbuild")) {
  // The optional packages are gigabytes of binaries for the tests. esbuild's installer fetches the one that builds.
  run("npm ci --no-global --no-dry-run --include=dev --omit=optional --ignore-scripts --loglevel=error");
  run(`"${process.execPath}" node_modules/esbuild/install.js`);
}
run(`"${process.execPath}" esbuild.mjs`);
