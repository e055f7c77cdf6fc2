import { readFile, rm, writeFile } from "node:fs/promises";
import { resolve } from "node:path";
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

// Activation loads only the first of these. Each is built once and required by the others, on first use where the
// import is dynamic. The protocol has a file of its own so that there is one ArcherError class.
const EXTENSION_PARTS = {
  extension: "extension/extension.ts",
  "extension-protocol": "core/protocol/index.ts",
  "extension-history": "core/history.ts",
  "extension-core": "core/index.ts",
  "extension-config": "extension/config/lazy.ts",
};

const linkParts = {
  name: "link-parts",
  setup({ onResolve }) {
    const names = new Map(Object.entries(EXTENSION_PARTS).map(([name, file]) => [resolve(file), name]));
    onResolve({ filter: /^\..*\.ts$/ }, ({ path, resolveDir, kind }) => {
      const name = kind !== "entry-point" && names.get(resolve(resolveDir, path));
      return name ? { path: `./${name}.cjs`, external: true } : undefined;
    });
  },
};

const extension = {
  ...node,
  entryPoints: EXTENSION_PARTS,
  format: "cjs",
  outExtension: { ".js": ".cjs" },
  external: ["vscode"],
  supported: { "dynamic-import": false },
  define: { DIST_DIR: "__dirname", "import.meta.url": "__filename" },
  plugins: [raw, linkParts],
};

const webview = {
  ...shared,
  entryPoints: { webview: "webview/main.tsx" },
  target: "chrome134",
  loader: { ".ttf": "file" },
  assetNames: "webview-[name]",
};

await rm("dist", { recursive: true, force: true });
const results = await Promise.all([helpers, cli, configServer, extension, webview].map((options) => build(options)));
await writeFile("dist/THIRD_PARTY_LICENSES.txt", licensesOf(results.map(({ metafile }) => metafile)));
