// The least that drives OpenCode through a pipeline: a server at its fastest settings, then a prompt and a commit for
// each step. It asks no permission, checks nothing and records nothing. Usage: node floor.js <1|2> <model> <steps>
import { execFileSync, spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";

const [major, model, steps] = process.argv.slice(2);
const isV1 = major === "1";
const password = crypto.randomUUID();
const emptyCatalog = join(process.env.HOME!, "no-models.json");
writeFileSync(emptyCatalog, "{}");

const server = spawn(process.env.ARCHER_OPENCODE!, ["serve", "--port", "0", ...(isV1 ? [] : ["--stdio"])], {
  stdio: ["pipe", "pipe", "ignore"],
  env: {
    ...process.env,
    [isV1 ? "OPENCODE_SERVER_PASSWORD" : "OPENCODE_PASSWORD"]: password,
    OPENCODE_MODELS_PATH: emptyCatalog,
    OPENCODE_CONFIG_CONTENT: JSON.stringify(
      isV1 ? { snapshot: false, lsp: false, formatter: false } : { snapshots: false },
    ),
  },
});
process.on("exit", () => server.kill("SIGKILL"));
const address = await addressOf(server.stdout);

for (let step = 1; step <= Number(steps); step++) {
  await (isV1 ? promptV1 : promptV2)(`Step ${step}`);
  execFileSync("git", ["add", "--all"]);
  execFileSync("git", ["commit", "--quiet", "--message", `Step ${step}`]);
}
process.exit();

async function promptV1(text: string): Promise<void> {
  const session = JSON.parse(await post("/session", { title: text }));
  await post(`/session/${session.id}/message`, {
    model: { providerID: "scripted", modelID: model },
    parts: [{ type: "text", text }],
  });
}

async function promptV2(text: string): Promise<void> {
  const settings = {
    title: text,
    location: { directory: process.cwd() },
    model: { providerID: "scripted", id: model },
  };
  const { data: session } = JSON.parse(await post("/api/session", settings));
  await post(`/api/session/${session.id}/prompt`, { text });
  await post(`/api/experimental/session/${session.id}/wait`);
}

async function post(path: string, body?: object): Promise<string> {
  const headers = { authorization: `Basic ${btoa(`opencode:${password}`)}`, "content-type": "application/json" };
  const response = await fetch(address + path, { method: "POST", headers, body: JSON.stringify(body) });
  if (!response.ok) throw new Error(`${path} answered ${response.status}`);
  return response.text();
}

async function addressOf(input: NodeJS.ReadableStream): Promise<string> {
  for await (const line of createInterface({ input })) {
    const [url] = /http:\/\/[\d.:]+/.exec(line) ?? [];
    if (url) return url;
  }
  throw new Error("OpenCode did not start");
}
