import { commands, Disposable, StatusBarAlignment, ThemeColor, window, type StatusBarItem } from "vscode";
import { formatCost, MODE_LABELS, oneLine, plural, type RunState } from "../core/protocol/index.ts";
import type { Runs } from "./runs/runs.ts";
import { joined, withoutIcons } from "./text.ts";

export function showStatus(runs: Runs): Disposable {
  const progress = statusItem("progress", "Archer Run", 11, "archer.showDashboard");
  const mode = statusItem("mode", "Archer Permission Mode", 10, "archer.setMode");
  let shown = "";
  const listener = runs.onDidChange(() => {
    const running = runs.current().filter(({ state }) => state?.status === "running");
    const states = running.map(({ state }) => state!);
    const own = running.filter(({ live }) => live).map(({ state }) => state!);
    const looks = [progressLook(states), modeLook(own)];
    if (shown === JSON.stringify(looks)) return;
    shown = JSON.stringify(looks);
    for (const [index, item] of [progress, mode].entries()) {
      const look = looks[index];
      if (look) Object.assign(item, look).show();
      else item.hide();
    }
    void commands.executeCommand("setContext", "archer.hasLiveRun", own.length > 0);
  });
  return Disposable.from(progress, mode, listener);
}

type ItemLook = Pick<StatusBarItem, "text" | "tooltip" | "backgroundColor">;

function statusItem(id: string, name: string, priority: number, command: string): StatusBarItem {
  return Object.assign(window.createStatusBarItem(`archer.${id}`, StatusBarAlignment.Left, priority), {
    name,
    command,
  });
}

function warningIf(condition: boolean): ThemeColor | undefined {
  return condition ? new ThemeColor("statusBarItem.warningBackground") : undefined;
}

function progressLook(states: RunState[]): ItemLook | undefined {
  if (states.length === 0) return undefined;
  const steps = states.flatMap((state) => state.steps.filter(({ status }) => status === "running"));
  const questions = states.flatMap((state) => state.questions).length;
  const cost = formatCost(states.reduce((sum, { usage }) => sum + usage.cost, 0));
  const where =
    states.length > 1 ? plural(states.length, "run") : steps.length > 1 ? plural(steps.length, "step") : steps[0]?.name;
  const text = joined(withoutIcons(where ?? "Archer"), cost, questions && plural(questions, "question"));
  return {
    text: `$(${questions > 0 ? "bell-dot" : "loading~spin"}) ${text}`,
    tooltip: `Archer: ${states.map(({ title }) => oneLine(title, 60)).join(", ")}`,
    backgroundColor: warningIf(questions > 0),
  };
}

function modeLook(states: RunState[]): ItemLook | undefined {
  const modes = [...new Set(states.map(({ mode }) => mode))];
  if (modes.length === 0) return undefined;
  return {
    text: `$(shield) ${modes.map((mode) => MODE_LABELS[mode]).join(", ")}`,
    tooltip: "Archer: change the permission mode",
    backgroundColor: warningIf(modes.includes("auto")),
  };
}
