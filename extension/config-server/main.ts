import { relative } from "node:path";
import { fileURLToPath } from "node:url";
import { TextDocument } from "vscode-languageserver-textdocument";
import { CodeActionKind, createConnection, TextDocuments, TextDocumentSyncKind } from "vscode-languageserver/node";
import type { CompletionList, Position } from "vscode-languageserver/node";
import { namesAt } from "../../core/config/authoring/index.ts";
import type { ModelInfo } from "../../core/protocol/index.ts";
import { completions } from "./completion.ts";
import { MODELS_REQUEST } from "./contract.ts";
import { diagnosticsOf, quickFixes } from "./diagnostics.ts";
import { hoverText } from "./hover.ts";
import { modelCache } from "./models.ts";
import { definitionOf, runLenses } from "./navigation.ts";
import { openConfig, rangeOf, type OpenConfig } from "./open-config.ts";
import { spotAt } from "./spot.ts";
import { typingAt } from "./typing.ts";

const connection = createConnection();
const documents = new TextDocuments(TextDocument);
const modelsIn = modelCache((directory) => connection.sendRequest<ModelInfo[]>(MODELS_REQUEST, { directory }));

function open(document: TextDocument, text = document.getText()): Promise<OpenConfig> {
  return openConfig(document.uri, process.env, (path) => {
    const found = documents.all().find(({ uri }) => relative(fileURLToPath(uri), path) === "");
    return found === document ? text : found?.getText();
  });
}

/** Each file may refer to the other, and to the prompt files, so any change checks them all. */
function checkAll(): void {
  for (const document of documents.all()) {
    const { uri, version } = document;
    void open(document).then(async (config) => {
      if (documents.get(uri)?.version !== version) return;
      await connection.sendDiagnostics({ uri, version, diagnostics: diagnosticsOf(config) });
    });
  }
}

/** A handler for a request about a document. */
function about<Params extends { textDocument: { uri: string } }, Result>(
  answer: (document: TextDocument, params: Params) => Promise<Result | undefined>,
): (params: Params) => Promise<Result | undefined> {
  return async (params) => {
    const document = documents.get(params.textDocument.uri);
    return document && answer(document, params);
  };
}

async function complete(document: TextDocument, position: Position): Promise<CompletionList | undefined> {
  const typing = typingAt(document.getText(), document.offsetAt(position));
  if (!typing) return undefined;
  const config = await open(document, typing.mended);
  const wantsModels = typing.valueAt !== undefined && namesAt(typing.valueAt) === "model";
  const models = wantsModels ? modelsIn(config.root) : [];
  const range = rangeOf(document, typing);
  const items = completions(typing, config, models).map(({ insertText, ...item }, index) => ({
    ...item,
    sortText: String(index).padStart(6, "0"),
    textEdit: { range, newText: insertText ?? item.label },
  }));
  return { items, isIncomplete: wantsModels && models.length === 0 };
}

connection.onInitialize(() => ({
  capabilities: {
    textDocumentSync: TextDocumentSyncKind.Incremental,
    completionProvider: { triggerCharacters: ["/", "#", "["] },
    hoverProvider: true,
    definitionProvider: true,
    codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix] },
    codeLensProvider: {},
  },
}));

documents.onDidOpen(({ document }) => void open(document).then(({ root }) => modelsIn(root)));
documents.onDidChangeContent(checkAll);
documents.onDidClose(({ document }) => {
  void connection.sendDiagnostics({ uri: document.uri, diagnostics: [] });
  checkAll();
});
connection.onDidChangeWatchedFiles(checkAll);

connection.onCompletion(about((document, { position }) => complete(document, position)));
connection.onCodeAction(({ textDocument, context }) => quickFixes(textDocument.uri, context.diagnostics));
connection.onCodeLens(about(async (document) => runLenses(document, await open(document))));
connection.onHover(
  about(async (document, { position }) => {
    const spot = spotAt(document.getText(), document.offsetAt(position));
    const value = spot && hoverText(spot, await open(document));
    return value ? { contents: { kind: "markdown" as const, value }, range: rangeOf(document, spot) } : undefined;
  }),
);
connection.onDefinition(
  about(async (document, { position }) => {
    const spot = spotAt(document.getText(), document.offsetAt(position));
    return spot && definitionOf(spot, await open(document));
  }),
);

documents.listen(connection);
connection.listen();
