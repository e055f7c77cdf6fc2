import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startConfigServer } from "../../test/support/config-server.ts";
import { timed, type Scenario } from "../scenario.ts";

const MODELS = Array.from({ length: 300 }, (_, index) => ({
  id: `provider/model-${index}`,
  name: `Model ${index}`,
  variants: ["low", "high"],
}));

const pipeline = (index: number): string => `  pipeline-${index}:
    steps:
      - implementer
      - human-review
      - parallel: [patterns, security, design]
      - { agent: tests, maxAttempts: 3, reports: [implementer] }
`;

const TEXT = `pipelines:\n${Array.from({ length: 20 }, (_, index) => pipeline(index)).join("")}defaults:\n  model: provider/|\n`;

export const configServer: Scenario = {
  name: "config-server",
  title: "The language server's slowest answer: diagnostics, completion or hover, with 20 pipelines and 300 models",
  unit: "ms",
  goal: 50,
  rounds: 21,
  async prepare() {
    const home = await mkdtemp(join(tmpdir(), "archer-bench-"));
    const server = await startConfigServer({ ARCHER_HOME: home }, async () => MODELS);
    const editor = server.editor(join(home, "repo", ".archer", "config.yaml"));
    const complete = async (): Promise<void> => {
      const { items } = await editor.ask("completion");
      if (items.length < MODELS.length) throw new Error("The models were not completed.");
    };
    await editor.type(TEXT);
    // The models arrive during the first answer.
    await editor.ask("completion");
    return {
      measure: async () =>
        Math.max(await timed(() => editor.type(TEXT)), await timed(complete), await timed(() => editor.ask("hover"))),
      async close() {
        server.stop();
        await rm(home, { recursive: true });
      },
    };
  },
};
