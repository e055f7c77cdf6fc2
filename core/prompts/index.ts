export * from "./diff-budget.ts";
export * from "./instruction.ts";
export * from "./requests.ts";
export * from "./roles.ts";
