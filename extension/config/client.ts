import { dirname, join } from "node:path";
import { RelativePattern, Uri, workspace, type ExtensionContext } from "vscode";
import { LanguageClient, TransportKind } from "vscode-languageclient/node";
import { configFiles } from "../../core/config/authoring/index.ts";
import { MODELS_REQUEST } from "../config-server/contract.ts";
import { modelsFor } from "./documents.ts";
import type { ConfigHost } from "./host.ts";

export async function startClient(context: ExtensionContext, host: ConfigHost): Promise<void> {
  const [global] = await configFiles({ env: host.env });
  const home = dirname(global!.path);
  // The global folder is not watched as a whole, as it holds the runs.
  const watchers = [
    "**/.archer/**",
    new RelativePattern(Uri.file(home), "*"),
    new RelativePattern(Uri.file(join(home, "agents")), "*.md"),
  ].map((pattern) => workspace.createFileSystemWatcher(pattern));
  const client = new LanguageClient(
    "archer.config",
    "Archer Config",
    { module: context.asAbsolutePath("dist/config-server.cjs"), transport: TransportKind.ipc },
    // By path and not by language, so that it does not matter which extension claims YAML.
    {
      documentSelector: [{ scheme: "file", pattern: "**/.archer/config.yaml" }],
      synchronize: { fileEvents: watchers },
    },
  );
  client.onRequest(MODELS_REQUEST, ({ directory }: { directory?: string }) => modelsFor(host, directory));
  context.subscriptions.push(client, ...watchers);
  await client.start();
}
