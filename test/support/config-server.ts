import { fork } from "node:child_process";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { createMessageConnection, IPCMessageReader, IPCMessageWriter } from "vscode-languageserver/node";

/** The built language server, driven as an editor drives it. It needs no vitest. */
export async function startConfigServer(env, models) {
  const child = fork(resolve("dist/config-server.cjs"), ["--node-ipc"], { env, execArgv: [] });
  const connection = createMessageConnection(new IPCMessageReader(child), new IPCMessageWriter(child));
  const diagnostics = new Map();
  const waiting = new Map();
  connection.onNotification("textDocument/publishDiagnostics", (published) => {
    diagnostics.set(published.uri, published.diagnostics);
    waiting.get(`${published.uri} ${published.version}`)?.(published.diagnostics);
  });
  connection.onRequest("archer/models", models);
  connection.listen();
  await connection.sendRequest("initialize", { processId: process.pid, rootUri: null, capabilities: {} });

  function editor(path) {
    const uri = pathToFileURL(path).href;
    let [version, position] = [0, { line: 0, character: 0 }];
    return {
      uri,
      /** Replaces the text, with the cursor at the `|`, and gives its diagnostics. */
      type(marked) {
        const before = marked.split("|")[0].split("\n");
        position = { line: before.length - 1, character: before.at(-1).length };
        const text = marked.replace("|", "");
        const textDocument = { uri, version: ++version };
        void (version === 1
          ? connection.sendNotification("textDocument/didOpen", {
              textDocument: { ...textDocument, languageId: "yaml", text },
            })
          : connection.sendNotification("textDocument/didChange", { textDocument, contentChanges: [{ text }] }));
        return new Promise((done) => waiting.set(`${uri} ${version}`, done));
      },
      ask: (method, params = {}) =>
        connection.sendRequest(`textDocument/${method}`, { textDocument: { uri }, position, ...params }),
      diagnostics: () => diagnostics.get(uri),
    };
  }

  function stop() {
    connection.dispose();
    child.kill();
  }
  return {
    editor,
    stop,
    filesChanged: () => connection.sendNotification("workspace/didChangeWatchedFiles", { changes: [] }),
  };
}
