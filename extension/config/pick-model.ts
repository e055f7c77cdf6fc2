import { window, type QuickPickItem } from "vscode";
import { builtInAgent, chooseModel, withAgentSetting, withSetting } from "../../core/config/authoring/index.ts";
import { ArcherError, modelNames } from "../../core/protocol/index.ts";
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
  const picked = await window.showQuickPick(modelItems(host, target.where.root), {
    placeHolder: "Select a model",
    matchOnDescription: true,
  });
  if (!picked) return;
  const [{ agent }, value] = [use, picked.label];
  await editDocument(target, (text, inspection) =>
    agent
      ? withAgentSetting(text, inspection, target.file, { agent, key: "model", value })
      : withSetting(text, ["defaults", "model"], value),
  );
}

async function modelItems(host: ConfigHost, root: string | undefined): Promise<QuickPickItem[]> {
  const models = await modelsFor(host, root);
  if (models.length === 0)
    throw new ArcherError("no-login", "Your OpenCode offers no model.", { cure: "Log in to a provider." });
  return models.flatMap((model) =>
    modelNames([model]).map((label) => ({ label, description: withoutIcons(model.name) })),
  );
}
