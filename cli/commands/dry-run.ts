import { Archer, type Env, type Preview, type StartRequest } from "../../core/index.ts";
import { oneLine, shortCommit, stepTraits, type StepPlan } from "../../core/protocol/index.ts";
import { EXIT } from "../exit-codes.ts";
import { columns, paint, print, printJson } from "../plain/output.ts";

export async function dryRun(
  request: Omit<StartRequest, "interactive">,
  env: Env,
  { json }: { json?: boolean },
): Promise<number> {
  const preview = await new Archer({ env }).preview(request);
  const { plan, origins, modelOrigins, checks, criteria, attachments, branch, baseRef, base, prd, title, notices } =
    preview;
  if (json) {
    printJson({ type: "plan", title, branch, baseRef, base, plan, origins, modelOrigins, checks, criteria });
    return EXIT.done;
  }
  print(
    paint(
      "strong",
      `Pipeline ${plan.pipeline} on ${branch}, against ${baseRef} (${shortCommit(base)}). Nothing is run.`,
    ),
  );
  if (prd) print(paint("plain", `PRD: ${title}`));
  section(
    "Steps",
    plan.steps.map((step) => stepRow(step, preview)),
  );
  section(
    "Settings",
    origins.map(({ setting, value, origin }) => [setting, oneLine(value), `from ${origin}`]),
  );
  section(
    "Checks",
    checks.map((command) => [command]),
  );
  section(
    "Criteria",
    criteria.map((text, index) => [`AC${index + 1}`, oneLine(text, 400)]),
  );
  section(
    "Attachments",
    attachments.map(({ name }) => [name]),
  );
  if (notices.length > 0) print("", ...notices.map((notice) => paint("muted", notice)));
  return EXIT.done;
}

function section(heading: string, rows: string[][]): void {
  if (rows.length > 0) print("", paint("accent", heading), ...columns(rows).map((row) => `  ${row}`));
}

function stepRow(step: StepPlan, { modelOrigins }: Preview): string[] {
  if (step.kind === "gate") return [step.name, "a gate, on a terminal", "", ""];
  return [step.name, step.agent, step.model, stepTraits(step, modelOrigins[step.name]!)];
}
