import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/vscode/**/*.test.ts"],
    globalSetup: "test/vscode/support/install.ts",
    // An editor, a browser and OpenCode are enough for two cores.
    fileParallelism: false,
    // The tests of a file share their editor, so after one failure the rest would only wait for their timeouts.
    bail: 1,
    testTimeout: 180_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 60_000, interval: 100 } },
  },
});
