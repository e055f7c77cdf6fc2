import { resolve } from "node:path";
import { defineConfig } from "vitest/config";

export default defineConfig({
  define: { DIST_DIR: JSON.stringify(resolve("dist")) },
  test: {
    include: ["test/**/*.test.ts"],
    exclude: ["test/vscode/**"],
    globalSetup: "test/support/build.ts",
    setupFiles: "test/support/seed.ts",
    // Generous, so that a busy machine fails no test. Speed is the benchmark's business.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 60_000 } },
    maxWorkers: 2,
  },
});
