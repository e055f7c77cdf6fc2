import type { Scenario } from "../scenario.ts";
import { configServer } from "./config-server.ts";
import { editor } from "./editor.ts";
import { fastPipeline } from "./fast-pipeline.ts";
import { help } from "./help.ts";
import { limits } from "./limits.ts";
import { modelBytes } from "./model-bytes.ts";
import { peakMemory } from "./peak-memory.ts";
import { screens } from "./screens.ts";
import { sixSteps } from "./six-steps.ts";

export const SCENARIOS: Scenario[] = [
  ...sixSteps,
  ...modelBytes,
  help,
  ...fastPipeline,
  configServer,
  peakMemory,
  ...screens,
  ...editor,
  ...limits,
];
