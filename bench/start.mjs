// Node 20 does not run TypeScript, so the benchmark is bundled first.
import { resolve } from "node:path";
import { build } from "esbuild";

await build({
  entryPoints: ["bench/main.ts", "bench/floor.ts"],
  outdir: ".build/bench",
  bundle: true,
  packages: "external",
  platform: "node",
  format: "esm",
  loader: { ".md": "text" },
  define: { DIST_DIR: JSON.stringify(resolve("dist")) },
  logLevel: "warning",
});
await import("../.build/bench/main.js");
