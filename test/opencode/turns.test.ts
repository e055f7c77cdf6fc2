import { once } from "node:events";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { OPENCODE_VERSIONS } from "../support/sandbox.ts";
import { inOrder } from "../support/scenes.ts";
import { openAgent, shareServer, shell, subagent, textFile } from "./harness.ts";

const RULES = { "AGENTS.md": "Rule of the agents\n", "CLAUDE.md": "Rule of Claude\n" };

/** One child of the shell from its sign to its end, so that the abort cannot fall between two commands. */
const WAITING = "sh -c 'touch ../waiting; exec sleep 600'";

const SKILL = "---\nname: house\ndescription: The house style\n---\nUse tabs.\n";

describe.each(OPENCODE_VERSIONS)("turns on OpenCode %i.x", (opencode) => {
  const rig = shareServer({
    opencode,
    files: { ...RULES, ".opencode/skills/house/SKILL.md": SKILL },
    repoName: "my répo 文 100%",
  });

  test("lists models with their variants, and no key", async () => {
    expect((await rig.opencode.installation()).version).toMatch(new RegExp(`^${opencode}\\.`));
    const models = await rig.opencode.models(rig.box.repo, ["scripted/main#xhigh"]);
    expect(models).toContainEqual({ id: "scripted/main", name: "main", variants: expect.arrayContaining(["xhigh"]) });
    expect(JSON.stringify(models)).not.toContain("scripted-key");
  });

  test("a turn gets its role, files and settings, and tells what it does and costs", async () => {
    const usage = { prompt_tokens: 1000, completion_tokens: 500 };
    const todos = [{ content: "Write it", status: "in_progress", priority: "high" }];
    const agent = await openAgent(
      rig,
      [
        {
          text: "First this.",
          tools: [
            ["todowrite", { todos }],
            ["write", { filePath: "a.txt", content: "x" }],
          ],
          usage,
        },
        { text: "# Added a", usage },
        { text: "# Again", usage },
      ],
      { temperature: 0.25 },
    );
    const long = Array.from({ length: 5000 }, (_, line) => `line ${line} of the PRD, é文`).join("\n");
    const files = [textFile("prd.md", long), ...Object.entries(RULES).map(([name, text]) => textFile(name, text))];

    expect(await agent.prompt({ model: "scripted/main#xhigh", files })).toEqual({
      outcome: "answered",
      text: "# Added a",
    });

    const [first, second] = agent.requests();
    expect(agent.requests()).toHaveLength(2);
    expect(first.text.includes(long)).toBe(true);
    for (const once of ["Rule of the agents", "Rule of Claude", "The house style", "You are the tester's agent."]) {
      expect(second.text.split(once).length - 1, once).toBe(1);
    }
    expect(first.body).toMatchObject({ temperature: 0.25, reasoning_effort: "xhigh" });
    expect(second.body.messages.slice(0, first.body.messages.length)).toEqual(first.body.messages);
    expect(first.tools.filter((tool) => /question|execute|opencode_/.test(tool))).toEqual([]);
    expect(rig.box.read("a.txt")).toBe("x");
    expect(agent.told("todos")).toEqual([{ type: "todos", todos: [{ text: "Write it", status: "active" }] }]);
    expect(agent.told("text").map(({ text }) => text)).toEqual(["First this.", "# Added a"]);
    expect(agent.told("tool.ended")).toContainEqual(expect.objectContaining({ tool: "write", detail: "a.txt" }));
    const turn = { cost: expect.closeTo(0.003, 6), inputTokens: 1000, cachedTokens: 0, outputTokens: 500, turns: 1 };
    expect(agent.told("usage").map((event) => event.usage)).toEqual([turn, turn]);

    expect(await agent.prompt()).toEqual({ outcome: "answered", text: "# Again" });
    expect(agent.requests()[2].body.reasoning_effort).not.toBe("xhigh");
    expect(agent.told("usage")).toHaveLength(3);
    expect(JSON.stringify(await agent.session.transcript())).toContain("# Added a");
  });

  test("text that could pass for a binary file arrives too", async () => {
    const texts = ["caf\xe9 in Latin-1", "a \0 in the middle", "%PDF-1.4 is how they start"];
    const files = texts.map((text, n) => ({ ...textFile(`${n}.diff`, ""), content: Buffer.from(text, "latin1") }));
    const agent = await openAgent(rig, []);
    await agent.prompt({ files });
    expect(agent.requests()[0].text).toMatch(/in Latin-1[^]*in the middle[^]*how they start/);
  });

  test("a subagent's commands are asked and its turns are paid for", async () => {
    const agent = await openAgent(rig, ({ text, turn }) => {
      if (text.includes("the tester's agent")) return [{ tools: [subagent("Look")] }, { text: "# Parent" }][turn];
      return [{ tools: [shell("echo child > child.txt")] }, { text: "Child" }][turn];
    });
    expect(await agent.prompt()).toEqual({ outcome: "answered", text: "# Parent" });
    expect(agent.asked).toEqual([{ kind: "shell", command: "echo child > child.txt", cwd: rig.box.repo }]);
    expect(rig.box.read("child.txt")).toBe("child\n");
    expect(agent.told("usage")).toHaveLength(4);
    expect(agent.told("text").map(({ text }) => text)).toEqual(["# Parent"]);
  });

  test("a question has no tools, and no prompt but its own", async () => {
    rig.box.model.scripts.other = [{ text: "safe" }];
    const query = { directory: rig.box.repo, model: "scripted/other", system: "Judge it.", text: "ls" };
    const result = await rig.opencode.ask({ ...query, signal: new AbortController().signal });
    expect(result).toMatchObject({ outcome: "answered", text: "safe", usage: { turns: 1 } });
    expect(rig.box.model.requests.at(-1)).toMatchObject({ tools: [], text: "Judge it.\nls" });
  });

  test.runIf(opencode === 2)("an answer that is continued past the output limit arrives whole", async () => {
    const agent = await openAgent(rig, [{ text: "# First ha", finish: "length" }, { text: "lf, second half" }]);
    expect(await agent.prompt()).toEqual({ outcome: "answered", text: "# First half, second half" });
  });

  test("an answer whose stream breaks arrives whole", async () => {
    const agent = await openAgent(rig, inOrder({ text: "# First ha", cut: "closed" }, { text: "lf, second half" }));
    expect(await agent.prompt()).toEqual({ outcome: "answered", text: "# First half, second half" });
  });

  const FULL = { prompt_tokens: 399_000, completion_tokens: 10 };
  const SUMMARY = { text: "## Objective\nA summary" };

  test("an answer that fills the context stays the answer, and the session goes on", async () => {
    const agent = await openAgent(rig, inOrder({ text: "# The report", usage: FULL }, SUMMARY, { text: "# Later" }));
    expect(await agent.prompt()).toEqual({ outcome: "answered", text: "# The report" });
    expect(await agent.prompt()).toEqual({ outcome: "answered", text: "# Later" });
  });

  test("work goes on after a compaction, which is paid for once", async () => {
    const agent = await openAgent(rig, inOrder({ tools: [shell("true")], usage: FULL }, SUMMARY, { hang: true }));
    const turn = agent.prompt();
    await expect.poll(agent.requests).toHaveLength(3);
    agent.stop.abort();
    await turn;
    expect(agent.requests()[2].text).toMatch(/the tester's agent[^]*A summary/);
    expect(agent.told("usage")).toHaveLength(2);
  });

  test.runIf(opencode === 1)("a finish reason that OpenCode lacks is not paid for without end", async () => {
    const agent = await openAgent(rig, () => ({ text: "# Done", finish: "eos", delayMs: 20 }));
    expect(await agent.prompt()).toMatchObject({ problem: { message: expect.stringContaining("finish reason") } });
  });

  test.each([
    ["a command", [{ tools: [shell(WAITING)] }], 1],
    ["a question", [{ tools: [shell("unanswered")] }], 1],
    ["a subagent's command", [{ tools: [subagent("Run")] }, { tools: [shell(WAITING)] }], 2],
    ["a subagent's model", [{ tools: [subagent("Think")] }, "hang"], 1],
  ])("a turn that is aborted while it waits for %s is paid for", async (_, turns, paid) => {
    const waiting = join(rig.box.root, "waiting");
    rmSync(waiting, { force: true });
    const hang = () => (rig.box.write(waiting, ""), { hang: true });
    const authorize = async ({ command }, _call, signal) => {
      if (command === "unanswered") await (hang(), once(signal, "abort"));
      return { allowed: true as const };
    };
    const agent = await openAgent(rig, inOrder(...turns.map((turn) => (turn === "hang" ? hang : turn))), { authorize });
    const turn = agent.prompt();
    await expect.poll(() => existsSync(waiting)).toBe(true);
    agent.stop.abort();

    expect(await turn).toEqual({ outcome: "aborted" });
    expect(agent.told("usage").filter(({ usage }) => usage.cost > 0)).toHaveLength(paid);
    expect(agent.requests()).toHaveLength(turns.length);
    rig.box.model.scripts.main = () => ({ text: "# Went on" });
    expect(await agent.prompt({ signal: new AbortController().signal })).toMatchObject({ text: "# Went on" });
  });

  test("the transcript of a refused login has neither the key nor the provider's cookies", async () => {
    const headers = { "set-cookie": "session=hunter2" };
    const agent = await openAgent(rig, [{ status: 401, message: "Bad key sk-abcdefghijklmnop", headers }]);
    await agent.prompt();
    const transcript = JSON.stringify(await agent.session.transcript());
    expect(transcript).toContain("Bad key");
    expect(transcript).not.toMatch(/abcdefgh|hunter2/);
  });

  const overflow = "This model's maximum context length is 400000 tokens. However, you requested 500000 tokens.";
  test.each([
    [
      "a refused login",
      { status: 401, message: "Bad key sk-abcdefghijklmnop" },
      "no-login",
      "never",
      /login: Bad key sk-…$/,
    ],
    ["a bad request", { status: 400, message: "No such field" }, "model", "same-session", /400.*No such field/],
    ["an empty answer", { text: " " }, "model", "same-session", /empty answer/],
    ["a cut answer", { text: "# Half", finish: "length" }, "model", "same-session", /output.* limit/],
    ["a filtered answer", { text: "# Half", finish: "content_filter" }, "model", "same-session", /blocked/],
    ["a full context", { status: 400, message: overflow }, "model", "new-session", /ran out of context/],
  ])("%s is a failure with its cause and cure", async (_, turn, code, retry, message) => {
    const agent = await openAgent(rig, () => turn);
    const problem = { code, message: expect.stringMatching(message), cure: expect.any(String) };
    expect(await agent.prompt()).toEqual({ outcome: "failed", problem, retry });
  });

  test("a folder whose name looks escaped works, or is refused with the cause", async () => {
    const directory = join(rig.box.root, "My%20Project");
    rig.box.git("worktree", "add", "-q", directory);
    const opening = openAgent(rig, [{ tools: [shell("pwd")] }], { directory });
    if (opencode === 1) return expect(opening).rejects.toThrow(/takes the % in .*My%20Project for an escape/);
    const agent = await opening;
    await agent.prompt();
    expect(agent.requests()[1].last).toContain(directory);
  });

  test("an unknown model fails for good", async () => {
    const agent = await openAgent(rig, []);
    expect(await agent.prompt({ model: "scripted/missing" })).toMatchObject({
      retry: "never",
      problem: { message: expect.stringContaining("scripted/missing is not available") },
    });
  });

  test("a rate limit tells its wait, and after an abort another model goes on", async () => {
    const agent = await openAgent(rig, () => ({
      status: 429,
      message: "Slow down",
      headers: { "retry-after": "3600" },
    }));
    const waiting = agent.prompt();
    const retry = () => agent.told("activity").find(({ activity }) => activity.kind === "retrying")?.activity;
    await expect.poll(retry).toMatchObject({ detail: expect.stringContaining("Slow down") });
    expect(retry()!.until).toBeGreaterThan(Date.now() + 600_000);
    agent.stop.abort();
    expect(await waiting).toEqual({ outcome: "aborted" });

    rig.box.model.scripts.other = () => ({ text: "# Took over" });
    const signal = new AbortController().signal;
    expect(await agent.prompt({ model: "scripted/other", signal })).toEqual({
      outcome: "answered",
      text: "# Took over",
    });
  });

  test("an abort right after the prompt runs nothing", async () => {
    const agent = await openAgent(rig, () => ({ delayMs: 500, tools: [shell("touch never.txt")] }));
    const turn = agent.prompt();
    setImmediate(() => agent.stop.abort());
    expect(await turn).toEqual({ outcome: "aborted" });
    expect(agent.asked).toEqual([]);
  });
});
