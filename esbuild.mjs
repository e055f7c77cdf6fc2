import { rm } from "node:fs/promises";
import { build } from "esbuild";

const shared = { bundle: true, minify: true, outdir: "dist", loader: { ".md": "text" }, logLevel: "warning" };
const node = { ...shared, platform: "node", target: "node20.20", mainFields: ["module", "main"] };

const cli = {
  ...node,
  entryPoints: { archer: "cli/main.ts" },
  format: "esm",
  splitting: true,
  chunkNames: "cli-[hash]",
  define: { DIST_DIR: "import.meta.dirname" },
  // Bundled CommonJS libraries call `require` for Node's own modules.
  banner: {
    js: 'import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);',
  },
};

// Programs that run outside Archer's process. OpenCode 2.x takes a plugin only as a folder.
const helpers = {
  ...node,
  entryPoints: {
    watchdog: "core/system/process-watchdog.ts",
    "opencode-1/index": "core/opencode/plugin/v1.ts",
    "opencode-2/index": "core/opencode/plugin/v2.ts",
  },
  format: "esm",
};

await rm("dist", { recursive: true, force: true });
await Promise.all([helpers, cli].map((options) => build(options)));
