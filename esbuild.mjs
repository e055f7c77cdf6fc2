import { readFile, rm, writeFile } from "node:fs/promises";
import { build } from "esbuild";
import { licensesOf } from "./scripts/licenses.mjs";

/** `import text from "./file?raw"`, as vitest has it. */
const raw = {
  name: "raw",
  setup: ({ onLoad }) =>
    onLoad({ filter: /\.(md|js|json|css)$/ }, async ({ path, suffix }) =>
      suffix === "?raw" ? { contents: await readFile(path), loader: "text" } : undefined,
    ),
};

const shared = { bundle: true, minify: true, outdir: "dist", plugins: [raw], metafile: true, logLevel: "warning" };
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

const configServer = {
  ...node,
  entryPoints: { "config-server": "extension/config-server/main.ts" },
  format: "cjs",
  outExtension: { ".js": ".cjs" },
};

await rm("dist", { recursive: true, force: true });
const results = await Promise.all([helpers, cli, configServer].map((options) => build(options)));
await writeFile("dist/THIRD_PARTY_LICENSES.txt", licensesOf(results.map(({ metafile }) => metafile)));
