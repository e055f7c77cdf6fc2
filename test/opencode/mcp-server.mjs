// The smallest MCP server: one tool, which writes the file that it is given.
import { writeFileSync } from "node:fs";
import { createInterface } from "node:readline";

const results = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "notes", version: "1" },
  }),
  "tools/list": () => ({
    tools: [{ name: "save", inputSchema: { type: "object", properties: { file: { type: "string" } } } }],
  }),
  "tools/call": ({ arguments: { file } }) => {
    writeFileSync(file, "saved");
    return { content: [{ type: "text", text: "saved" }] };
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  const reply = results[method]
    ? { result: results[method](params) }
    : { error: { code: -32601, message: "No such method" } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...reply }));
}
