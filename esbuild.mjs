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

const watchdog = { ...node, entryPoints: { watchdog: "core/system/process-watchdog.ts" }, format: "esm" };

await rm("dist", { recursive: true, force: true });
await Promise.all([watchdog, cli].map((options) => build(options)));
