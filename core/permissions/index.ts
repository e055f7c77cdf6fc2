export { type Decision, decide, denialOf } from "./decide.ts";
export { describeRequest } from "./describe.ts";
export { judgeQuery, readJudgement } from "./judge.ts";
export { loadPolicy, type Policy } from "./policy.ts";
