export { amendPlan, planModels, substituteModels } from "./amend.ts";
export { listPipelines, resolvePlan, type PipelineSummary, type Resolved } from "./resolve.ts";
