import { execa } from "execa";
import { ARCHER_PATH } from "../../test/support/open-sandbox.ts";
import { timed, type Scenario } from "../scenario.ts";

const timeNode = (...args: string[]): Promise<number> => timed(() => execa(process.execPath, args));

export const help: Scenario = {
  name: "help",
  title: "archer --help, over node -e 0",
  unit: "ms",
  goal: 1.5,
  rounds: 31,
  prepare: async () => ({ measure: () => timeNode(ARCHER_PATH, "--help"), baseline: () => timeNode("-e", "0") }),
};
