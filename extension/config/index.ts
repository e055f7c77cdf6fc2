import { workspace, type ExtensionContext, type TextDocument } from "vscode";
import { register } from "../commands.ts";
import { BUILT_IN_PROMPT_SCHEME } from "../config-server/contract.ts";
import { showFailure } from "../failures.ts";
import type { ConfigHost } from "./host.ts";

const COMMANDS = ["openProjectConfig", "openGlobalConfig", "addAgent", "pickModel", "createPrompt"] as const;

/** Only registers. The commands and the language client are a bundle of their own, which loads on first use. */
export function activateConfigSupport(context: ExtensionContext, host: ConfigHost): void {
  let isStarted = false;
  const startFor = ({ uri }: TextDocument): void => {
    if (isStarted || uri.scheme !== "file" || !uri.path.endsWith("/.archer/config.yaml")) return;
    isStarted = true;
    import("./lazy.ts").then(({ startClient }) => startClient(context, host)).catch(showFailure);
  };
  context.subscriptions.push(
    workspace.onDidOpenTextDocument(startFor),
    workspace.registerTextDocumentContentProvider(BUILT_IN_PROMPT_SCHEME, {
      provideTextDocumentContent: async ({ path }) =>
        (await import("../../core/index.ts")).builtInPrompt(path.slice(1, -".md".length)),
    }),
    ...COMMANDS.map((name) =>
      register(name, async (argument) => (await import("./lazy.ts"))[name](host, argument as never)),
    ),
  );
  workspace.textDocuments.forEach(startFor);
}
