import { window, type QuickPickItem } from "vscode";
import { builtInAgent, chooseModel, withAgentSetting, withSetting } from "../../core/config/authoring/index.ts";
import { askModel } from "../start/inputs.ts";
import { withoutIcons } from "../text.ts";
import { editDocument, inspect, modelsFor, pickTarget } from "./documents.ts";
import type { ConfigHost } from "./host.ts";

export async function pickModel(host: ConfigHost): Promise<void> {
  const target = await pickTarget(host);
  if (!target) return;
  const { config } = await inspect(target);
  const uses: (QuickPickItem & { agent?: string })[] = [
    { label: "defaults.model", description: withoutIcons(config.defaults.model?.value ?? "not set") },
    ...[...config.agents].map(([name, { origin }]) => {
      const agent = builtInAgent(name)?.shortName ?? name;
      return {
        agent,
        label: withoutIcons(agent),
        description: withoutIcons(chooseModel(config, { agent }, origin).model),
      };
    }),
  ];
  const use = await window.showQuickPick(uses, { placeHolder: "Select what the model is for" });
  if (!use) return;
  const { agent } = use;
  const value = await askModel(modelsFor(host, target.where.root), "Select a model");
  if (!value) return;
  await editDocument(target, (text, inspection) =>
    agent
      ? withAgentSetting(text, inspection, target.file, { agent, key: "model", value })
      : withSetting(text, ["defaults", "model"], value),
  );
}
