import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { writePrunedCatalog } from "../../core/opencode/catalog.ts";
import { createOpenCode } from "../../core/opencode/index.ts";
import { createSandbox, OPENCODE_VERSIONS, type Sandbox } from "../support/sandbox.ts";
import { inOrder } from "../support/scenes.ts";
import { deferred, MODELS, openAgent, shareServer, shell } from "./harness.ts";

function start(box: Sandbox, options = {}) {
  const opencode = createOpenCode({ env: box.env, ...options });
  onTestFinished(() => opencode.close());
  return { box, opencode };
}

/** Gives a function that puts Archer's clock forward by so many minutes. */
function useClock() {
  const now = Date.now;
  let skipped = 0;
  const clock = vi.spyOn(Date, "now").mockImplementation(() => now() + skipped);
  onTestFinished(() => clock.mockRestore());
  return (minutes: number) => (skipped += minutes * 60_000);
}

describe.each(OPENCODE_VERSIONS)("the server of OpenCode %i.x", (opencode) => {
  const rig = shareServer({ opencode });

  test("after it dies in mid-turn the same session goes on, and after a close a new server has it too", async () => {
    const agent = await openAgent(rig, [{ text: "Before.", tools: [shell("echo $PPID > ../server.pid; sleep 600")] }]);
    const turn = agent.prompt({ text: "The first words" });
    await expect.poll(() => rig.box.read("../server.pid")).toMatch(/\d\n/);
    process.kill(Number(rig.box.read("../server.pid")), "SIGKILL");

    expect(await turn).toMatchObject({ outcome: "failed", retry: "same-session", problem: { code: "server" } });
    expect(rig.box.processes()).toEqual([]);
    expect(agent.told("tool.ended")).toHaveLength(1);
    expect(await agent.prompt()).toMatchObject({ outcome: "answered" });
    expect(agent.requests().at(-1)!.text).toContain("The first words");

    await rig.opencode.close();
    expect(rig.box.processes()).toEqual([]);
    const resumed = await openAgent(rig, [], { id: agent.session.id });
    expect(resumed.session.id).toBe(agent.session.id);
    expect(await resumed.prompt()).toMatchObject({ outcome: "answered" });
    expect(resumed.requests()[0].text).toMatch(/the tester's agent[^]*The first words/);

    const lost = await openAgent(rig, [], { id: "ses_000000000000gone0000000000" });
    expect(lost.session.id).not.toContain("gone");
  });

  test.runIf(opencode === 1)("a warm-up asks no model and leaves no session", async () => {
    const own = start(await createSandbox({ opencode, scripts: MODELS() }));
    const calls = vi.spyOn(globalThis, "fetch");
    onTestFinished(() => calls.mockRestore());
    await own.opencode.warmUp(own.box.repo);
    const methods = () => calls.mock.calls.map(([input, init]) => (input instanceof Request ? input : init)?.method);
    await expect.poll(methods).toContain("DELETE");
    expect(own.box.model.requests).toEqual([]);
  });

  test("it listens on loopback, behind a password that only the interface gets", async () => {
    const { session } = await openAgent(rig, []);
    const { args, env } = await rig.opencode.interfaceFor({ id: session.id, directory: rig.box.repo });
    const url =
      args.find((arg) => arg.startsWith("http://127.0.0.1:")) + (opencode === 1 ? "/session" : "/api/session");
    const password = env.OPENCODE_PASSWORD ?? env.OPENCODE_SERVER_PASSWORD;
    expect(args.join(" ")).not.toContain(password);
    expect((await fetch(url)).status).toBe(401);
    expect((await fetch(url, { headers: { authorization: `Basic ${btoa(`opencode:${password}`)}` } })).status).toBe(
      200,
    );
  });

  test("a silent provider fails the turn; a slow command or answer from the user does not", async () => {
    const skip = useClock();
    const skipElevenMinutes = () => (skip(11), sleep(200));
    const authorize = () => skipElevenMinutes().then(() => ({ allowed: true as const }));
    const command = "touch ../running; until [ -e ../enough ]; do sleep 0.02; done; echo slept";
    const agent = await openAgent(start(rig.box, { pollMs: 20 }), [{ tools: [shell(command)] }, { hang: true }], {
      authorize,
    });
    const turn = agent.prompt();
    await expect.poll(() => existsSync(join(rig.box.root, "running"))).toBe(true);
    await skipElevenMinutes();
    rig.box.write("../enough", "");
    await expect.poll(() => agent.requests()[1]?.last).toContain("slept");

    const ticking = setInterval(() => void skipElevenMinutes(), 200);
    onTestFinished(() => clearInterval(ticking));
    expect(await turn).toMatchObject({
      retry: "same-session",
      problem: { message: "scripted/main was silent for 10 minutes." },
    });
  });

  test("OpenCode's own timeouts and retries do not hide a silent provider", async () => {
    const box = await createSandbox({ opencode, scripts: MODELS() });
    box.env.OPENCODE_CONFIG_CONTENT = JSON.stringify({ provider: { scripted: { options: { headerTimeout: 100 } } } });
    const skip = useClock();
    // The server names its retries' times by the real clock, which Archer's must not be ahead of.
    skip(-12);
    const agent = await openAgent(start(box, { pollMs: 20 }), () => (skip(6), { hang: true }));
    expect(await agent.prompt()).toMatchObject({ problem: { message: "scripted/main was silent for 10 minutes." } });
    expect(agent.requests()).toHaveLength(2);
  });

  test.runIf(opencode === 2)("a wait is no longer shown once the retry is under way", async () => {
    const limited = { status: 429, headers: { "retry-after-ms": "50" } };
    const agent = await openAgent(start(rig.box, { pollMs: 20 }), inOrder(limited, { hang: true }));
    void agent.prompt();
    await expect.poll(agent.requests).toHaveLength(2);
    const kinds = () => agent.told("activity").map(({ activity }) => activity.kind);
    await expect.poll(() => kinds().slice(-2)).toEqual(["retrying", "thinking"]);
  });

  test.runIf(opencode === 1)("a call whose input takes long to arrive is no silence", async () => {
    const skip = useClock();
    const slow = { tools: [["write", undefined]], cut: "open" };
    const agent = await openAgent(start(rig.box, { pollMs: 20 }), [slow]);
    const turn = agent.prompt();
    await expect.poll(() => agent.told("activity").at(-1)?.activity.kind).toBe("writing");
    skip(11);
    await sleep(200);
    agent.stop.abort();
    expect(await turn).toEqual({ outcome: "aborted" });
  });

  test("a close while it starts leaves nothing behind", async () => {
    const own = start(await createSandbox({ opencode }));
    const starting = own.opencode.warmUp(own.box.repo).catch((error) => error);
    await expect.poll(own.box.processes, { interval: 5 }).not.toEqual([]);
    await own.opencode.close();
    expect(await starting).toMatchObject({ problem: { code: "server" } });
    expect(own.box.processes()).toEqual([]);
  });
});

test("OpenCode 2.x's background service cannot act through a session of Archer's", async () => {
  const rig = start(await createSandbox({ opencode: 2, scripts: MODELS() }));
  const { box } = rig;
  const release = deferred();
  const agent = await openAgent(rig, async ({ text }) => {
    if (text.includes("the tester's agent")) return release.promise.then(() => ({ text: "# Ours" }));
    return { tools: [shell("> README.md"), ["write", { filePath: "intruder.txt", content: "x" }]] };
  });
  const turn = agent.prompt();
  await expect.poll(agent.requests).toHaveLength(1);

  const service = execa(box.env.ARCHER_OPENCODE, ["serve", "--service", "--port", "0"], {
    env: box.env,
    extendEnv: false,
    reject: false,
  });
  const transcript = async () => JSON.stringify(await agent.session.transcript());
  await expect.poll(transcript).toMatch(/server restarted[^]*"outcome":"failed"/);
  release.resolve();

  expect(await turn).toEqual({ outcome: "answered", text: "# Ours" });
  expect(box.git("status", "--porcelain")).toBe("");
  service.kill("SIGKILL");
});

test("on 1.x a pruned catalog hides no model and freezes no price, and the repository's own provider works", async () => {
  const box = await createSandbox({ opencode: 1, scripts: MODELS() });
  const entry = (id: string, input: number) => ({
    id,
    name: id,
    env: [`${id.toUpperCase()}_KEY`],
    npm: "@ai-sdk/openai-compatible",
    api: box.model.url,
    models: {
      main: {
        id: "main",
        name: "Main",
        tool_call: true,
        cost: { input, output: 0 },
        limit: { context: 400_000, output: 1000 },
      },
    },
  });
  const publish = (price: number) =>
    box.write(
      join(box.home, ".cache/opencode/models.json"),
      JSON.stringify({ keyed: entry("keyed", price), team: entry("team", 7) }),
    );
  box.write(join(box.home, ".config/opencode/opencode.json"), "{}");
  box.write("opencode.json", '{"provider": {"team": {"options": {"apiKey": "{env:THE_TEAMS}"}}}}');
  Object.assign(box.env, { KEYED_KEY: "a", THE_TEAMS: "b" });
  const rig = start(box);
  const costOn = async (model: string) => {
    expect((await rig.opencode.models(box.repo, [model])).map(({ id }) => id)).toContain(model);
    const agent = await openAgent(rig, [{ text: "# Done", usage: { prompt_tokens: 100_000, completion_tokens: 1 } }]);
    await agent.prompt({ model });
    await rig.opencode.close();
    return agent.told("usage")[0].usage.cost;
  };

  publish(1);
  const pruned = await writePrunedCatalog("1.19.5", box.env);
  expect(Object.keys(JSON.parse(box.read(pruned!)))).toEqual(["keyed"]);
  expect(await costOn("keyed/main")).toBeCloseTo(0.1);
  publish(2);
  expect(await costOn("keyed/main")).toBeCloseTo(0.2);
  expect(await costOn("team/main")).toBeCloseTo(0.7);

  box.write("opencode.json", '{\n"provider": oops}');
  await expect(rig.opencode.warmUp(box.repo)).rejects.toThrow(/opencode\.json:2: /);
  expect(existsSync(join(box.repo, ".opencode"))).toBe(false);

  box.write(join(box.home, ".config/opencode/opencode.json"), '{"apiKey": "hunter2" oops');
  const { message } = await rig.opencode.warmUp(box.repo).catch((error) => error);
  expect(message).toMatch(/opencode\.json is not valid JSON/);
  expect(message).not.toContain("hunter2");
});
