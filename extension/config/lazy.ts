export { addAgent, createPrompt } from "./agents.ts";
export { startClient } from "./client.ts";
export { openGlobalConfig, openProjectConfig } from "./documents.ts";
export { pickModel } from "./pick-model.ts";
