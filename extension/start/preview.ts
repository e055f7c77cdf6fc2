import { QuickPickItemKind, ThemeIcon, window, type QuickPickItem } from "vscode";
import type { Archer, Preview } from "../../core/index.ts";
import { shortCommit, stepTraits, type StepPlan } from "../../core/protocol/index.ts";
import type { Engine } from "../engine.ts";
import { withoutIcons } from "../text.ts";

type Line = [label: string, description?: string, detail?: string];

/** Shows what a run would do. True when the user then starts it. */
export async function showPreview(
  engine: Engine,
  request: Parameters<Archer["preview"]>[0],
  { canStart = false } = {},
): Promise<boolean> {
  const preview = await engine.use((archer) => archer.preview(request));
  const { plan, origins, checks, criteria, attachments, notices, branch, baseRef, base } = preview;
  const start = { label: "Start", iconPath: new ThemeIcon("play") };
  const items = [
    ...(canStart ? [start] : []),
    ...section(
      "steps",
      "circle-large-outline",
      plan.steps.map((step) => stepLine(step, preview)),
    ),
    ...section(
      "checks",
      "beaker",
      checks.map((command) => [command]),
    ),
    ...section(
      "criteria",
      "checklist",
      criteria.map((text, index) => [`AC${index + 1}`, text]),
    ),
    ...section(
      "attachments",
      "file",
      attachments.map(({ name }) => [name]),
    ),
    ...section(
      "settings",
      "settings-gear",
      origins.map(({ setting, value, origin }) => [`${setting}: ${value}`, `from ${inEditor(origin)}`]),
    ),
    ...section(
      "notes",
      "info",
      notices.map((notice) => [notice]),
    ),
  ];
  const options = {
    title: `Dry Run: ${withoutIcons(plan.pipeline)}`,
    placeHolder: `On ${branch}, against ${baseRef} (${shortCommit(base)}). Nothing has been run.`,
    matchOnDescription: true,
    ignoreFocusOut: true,
  };
  // A click on any other line must not throw away what the user has chosen so far.
  for (;;) {
    const picked = await window.showQuickPick(items, options);
    if (!picked || picked === start || !canStart) return picked === start;
  }
}

function section(heading: string, icon: string, lines: Line[]): QuickPickItem[] {
  const items = lines.map((line) => {
    const [label, description, detail] = line.map((text) => text && withoutIcons(text));
    return { iconPath: new ThemeIcon(icon), label: label!, description, detail };
  });
  return [{ label: heading, kind: QuickPickItemKind.Separator }, ...items];
}

function stepLine(step: StepPlan, { modelOrigins }: Preview): Line {
  if (step.kind === "gate") return [step.name, "waits for your review"];
  return [step.name, step.model, stepTraits(step, inEditor(modelOrigins[step.name]!))];
}

/** What is a flag in the terminal is a choice here. */
function inEditor(origin: string): string {
  return origin === "flag" || origin.startsWith("--") ? "your choice" : origin;
}
