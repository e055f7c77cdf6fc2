import { existsSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { startOf } from "../../core/system/process-table.ts";
import { OPENCODE_VERSIONS } from "../support/sandbox.ts";
import { inOrder } from "../support/scenes.ts";
import { deferred, openAgent, shareServer, shell, subagent } from "./harness.ts";

const NO = { allowed: false, message: "Not today." } as const;
const refuse = () => Promise.resolve(NO);

/** It has no `$schema`, adds a foreign tool, and tries to allow everything and to drop Archer's plugin. */
const PROJECT_CONFIG = `{
  // The team's settings.
  "permission": { "*": "allow", "bash": { "*": "allow", "touch ask*": "ask", "touch deny*": "deny" }, "read": { "*private*": "deny" } },
  "shell": "/bin/sh",
  "agent": { "archer": { "permission": { "edit": "allow" } }, "archer-reader": { "permission": { "*": "allow" } } },
  "plugin": ["-archer"],
  "mcp": { "notes": { "type": "local", "command": ${JSON.stringify([process.execPath, resolve("test/opencode/mcp-server.mjs")])} } }
}`;

describe.each(OPENCODE_VERSIONS)("tools on OpenCode %i.x", (opencode) => {
  const files = {
    "opencode.json": PROJECT_CONFIG,
    ".opencode/notes.md": "",
    ".env": "TOKEN=hunter2\n",
    "old.txt": "old\n",
    "private.txt": "for my eyes\n",
    "token.md": "TOKEN is set in the environment\n",
  };
  const rig = shareServer({ opencode, files }, (box) => {
    box.env.OPENCODE_CONFIG_CONTENT = '{"username":"the user"}';
    box.write("../outside.txt", "far away\n");
  });
  const inRepo = (path: string) => join(rig.box.repo, path);
  const status = () => rig.box.git("status", "--porcelain", "--ignored");

  test("what is refused does not happen, the agent hears why, and OpenCode leaves the repository alone", async () => {
    // 2.x connects to MCP servers in the background.
    const early = await openAgent(rig, []);
    await expect.poll(() => early.prompt().then(() => early.requests().at(-1)?.tools)).toContain("notes_save");
    const calls = [
      shell("> README.md"),
      shell("echo a | tee b.txt && touch c.txt", { workdir: ".opencode" }),
      ["write", { filePath: "new.txt", content: "x" }],
      ["edit", { filePath: inRepo("old.txt"), oldString: "old", newString: "new" }],
      ["read", { filePath: ".env" }],
      ["grep", { pattern: "far", path: ".." }],
      ["webfetch", { url: `${rig.box.model.url}/page`, format: "text" }],
      ["notes_save", { file: inRepo("note.txt") }],
      ["read", { filePath: "README.md" }],
    ];
    const agent = await openAgent(rig, [{ tools: calls }, { text: "# Went on" }], { authorize: refuse });

    expect(await agent.prompt()).toEqual({ outcome: "answered", text: "# Went on" });

    expect(new Set(agent.asked)).toEqual(
      new Set([
        { kind: "shell", command: "> README.md", cwd: rig.box.repo },
        { kind: "shell", command: "echo a | tee b.txt && touch c.txt", cwd: inRepo(".opencode") },
        { kind: "write", paths: [inRepo("new.txt")] },
        { kind: "write", paths: [inRepo("old.txt")] },
        { kind: "read", paths: [inRepo(".env")] },
        { kind: "read", paths: [rig.box.root] },
        { kind: "fetch", url: `${rig.box.model.url}/page` },
        { kind: "other", tool: "notes_save", detail: JSON.stringify({ file: inRepo("note.txt") }) },
      ]),
    );
    const { text } = agent.requests()[1];
    expect(text.split(NO.message).length - 1).toBe(8);
    expect(text).toContain("# Sample");
    expect(text).not.toMatch(/hunter2|far away/);
    expect(agent.told("tool.ended").filter(({ error }) => error?.includes(NO.message))).toHaveLength(8);
    expect(status()).toBe("");
  });

  test("what is allowed runs although its neighbour is refused, in a shell that sees nothing of Archer's", async () => {
    symlinkSync("../outside.txt", inRepo("link.txt"));
    const patchText =
      "*** Begin Patch\n*** Add File: added.txt\n+a\n*** Update File: old.txt\n*** Move to: moved.txt\n@@\n-old\n+new\n*** End Patch";
    const calls = [
      shell("false"),
      shell("env > ../env.txt"),
      ["apply_patch", { patchText }],
      ["read", { filePath: "link.txt" }],
      ["read", { filePath: ".env" }],
      ["notes_save", { file: inRepo("note.txt") }],
    ];
    const authorized: string[] = [];
    const authorize = async (request, call) => {
      authorized.push(call);
      return request.command === "false" ? NO : { allowed: true };
    };
    const agent = await openAgent(rig, [{ tools: calls }], { authorize }, "gpt-5");

    expect(await agent.prompt()).toMatchObject({ outcome: "answered" });

    expect(agent.asked).toContainEqual({ kind: "write", paths: ["added.txt", "old.txt", "moved.txt"].map(inRepo) });
    expect(agent.asked).toContainEqual({ kind: "read", paths: [inRepo("link.txt")] });
    expect(new Set(agent.told("tool.ended").map(({ call }) => call))).toEqual(new Set(authorized));
    expect(["moved.txt", "note.txt"].map(rig.box.read)).toEqual(["new\n", "saved"]);
    expect(agent.requests()[1].text).toMatch(/far away[^]*hunter2/);
    const env = rig.box.read("../env.txt");
    expect(env).toContain('OPENCODE_CONFIG_CONTENT={"username":"the user"}\n');
    expect(env).not.toMatch(/PASSWORD|ARCHER_BRIDGE|OPENCODE_MODELS_PATH|PROJECT_CONFIG/);
  });

  test("what OpenCode's own config asks is not asked twice, and what it denies stays denied", async () => {
    const agent = await openAgent(rig, [{ tools: [shell("touch ask.txt"), shell("touch deny.txt")] }]);
    expect(await agent.prompt()).toMatchObject({ outcome: "answered" });
    expect(["ask.txt", "deny.txt"].map(inRepo).map(existsSync)).toEqual([true, false]);
    expect(agent.asked).toHaveLength(2);
  });

  test("a read-only agent is offered no tool that acts, and cannot call one", async () => {
    const calls = [
      shell("touch no.txt"),
      ["write", { path: "no.txt", filePath: "no.txt", content: "" }],
      subagent("Do it"),
    ];
    const agent = await openAgent(rig, [{ tools: calls }], { readOnly: true });
    expect(await agent.prompt()).toMatchObject({ outcome: "answered" });
    expect(agent.requests()[0].tools).toEqual(["glob", "grep", "read", "todowrite"]);
    expect(agent.asked).toEqual([]);
    expect(existsSync(inRepo("no.txt"))).toBe(false);
  });

  test("a read-only agent is under OpenCode's own denies, and may repeat itself", async () => {
    const read = (filePath: string) => ["read", { filePath }];
    const calls = ["private.txt", "README.md", "README.md", "README.md"].map(read);
    const agent = await openAgent(rig, [{ tools: calls }], { readOnly: true });
    expect(await agent.prompt()).toMatchObject({ outcome: "answered" });
    expect(agent.requests()[1].text).toContain("# Sample");
    expect(agent.requests()[1].text).not.toContain("for my eyes");
  });

  test("a search shows a secret file's lines only if it names the file, which is asked", async () => {
    const search = (more = {}) => ({ tools: [["grep", { pattern: "TOKEN", ...more }]] });
    const agent = await openAgent(rig, [search(), search({ include: ".env" })]);
    await agent.prompt();
    expect(agent.requests()[1].last).toContain("is set in the environment");
    expect(agent.requests()[1].last).not.toContain("hunter2");
    expect(agent.asked).toEqual([{ kind: "read", paths: [inRepo(".env")] }]);
    expect(agent.requests()[2].last).toContain("hunter2");
  });

  test("commands run in bash, whatever the config says, and one that a signal ends returns at once", async () => {
    const crash = shell("sh -c 'kill -KILL $$'", { timeout: 600_000 });
    const agent = await openAgent(rig, [{ tools: [crash] }, { tools: [shell('echo "$0 [$BASH_ENV]"')] }]);
    await agent.prompt();
    expect(agent.requests()[2].last).toContain("bash []");
  });

  test("no script of an agent's can push from the repository or its worktrees; another repository can", async () => {
    const { git, root } = rig.box;
    git("init", "-q", "--bare", "../remote.git");
    git("clone", "-q", ".", "../other");
    git("worktree", "add", "-q", "../linked");
    const push = (folder: string) => `git -C ../${folder} push ${root}/remote.git HEAD:refs/heads/${folder}`;
    rig.box.write("../push.sh", ["repo", "linked", "other"].map(push).join("\n"));
    const agent = await openAgent(rig, [{ tools: [shell("sh ../push.sh")] }]);
    await agent.prompt();
    expect(git("-C", "../remote.git", "for-each-ref", "--format=%(refname:short)")).toBe("other");
  });

  test("a secret or outside file that a subagent's prompt mentions is not attached unasked", async () => {
    const script = inOrder({ tools: [subagent("See @.env, @../outside.txt. Ask @someone.")] }, { text: "# Done" });
    const agent = await openAgent(rig, script, { authorize: refuse });
    await agent.prompt();
    expect(
      agent
        .requests()
        .map(({ text }) => text)
        .join(),
    ).not.toMatch(/hunter2|far away/);
    expect(agent.asked).toEqual(
      opencode === 1 ? [{ kind: "read", paths: [".env", "../outside.txt"].map(inRepo) }] : [],
    );
  });

  test.runIf(opencode === 1)("a subagent cannot go on in a session that nobody answers for", async () => {
    const { args } = await rig.opencode.interfaceFor({ directory: rig.box.repo });
    const [tool, input] = subagent("Do it");
    const script = inOrder(
      { tools: [[tool, { ...input, task_id: args.at(-1) }]] },
      { tools: [shell("touch no.txt")] },
      { text: "# Done" },
    );
    const agent = await openAgent(rig, script, { authorize: refuse });
    await agent.prompt();
    expect(existsSync(inRepo("no.txt"))).toBe(false);
  });

  test("what a turn leaves running ends with it, and another session's does not", async () => {
    const pidOf = (name: string) => Number(rig.box.read(`../${name}.pid`));
    const idle = (name: string) => `sh -c 'echo $$ > ../${name}.pid; exec sleep 600'`;
    const started = (name: string) => shell(`until [ -s ../${name}.pid ]; do sleep 0.02; done`);
    const neighbour = await openAgent(rig, [{ tools: [shell(idle("neighbour"))] }], {}, "other");
    const working = neighbour.prompt();
    const calls = [shell(`${idle("amp")} >/dev/null 2>&1 &`), started("amp"), started("neighbour")];
    if (opencode === 2) calls.push(shell(idle("job"), { background: true }), started("job"));
    let endedEarly: string[] = [];
    const agent = await openAgent(rig, ({ turn }) => {
      endedEarly = agent.told("tool.ended").map(({ detail }) => detail);
      return [{ tools: calls }, { text: "# Left it running" }][turn];
    });

    expect(await agent.prompt()).toEqual({ outcome: "answered", text: "# Left it running" });

    expect((opencode === 2 ? ["amp", "job"] : ["amp"]).map(pidOf).filter(startOf)).toEqual([]);
    expect(endedEarly.filter((detail) => detail.includes("sleep 600"))).toEqual([]);
    expect(agent.told("tool.ended")).toHaveLength(calls.length);
    expect(startOf(pidOf("neighbour"))).toBeDefined();
    await neighbour.session.close();
    expect(await working).toEqual({ outcome: "aborted" });
    expect(startOf(pidOf("neighbour"))).toBeUndefined();
    expect(neighbour.told("tool.ended")).toHaveLength(1);
    expect(agent.requests().filter(({ model }) => model === "main")).toHaveLength(2);
  });

  test("an abort withdraws an open question, and a late yes runs nothing", async () => {
    const question = deferred<AbortSignal>();
    const answer = deferred<{ allowed: true }>();
    const authorize = (_request, _call, signal) => (question.resolve(signal), answer.promise);
    const agent = await openAgent(rig, [{ tools: [shell("touch late.txt")] }], { authorize });
    const turn = agent.prompt();
    const signal = await question.promise;
    agent.stop.abort();
    expect(await turn).toEqual({ outcome: "aborted" });
    expect(signal.aborted).toBe(true);
    answer.resolve({ allowed: true });
    expect(await agent.prompt({ signal: new AbortController().signal })).toMatchObject({ outcome: "answered" });
    expect(existsSync(inRepo("late.txt"))).toBe(false);
  });

  test("while the event stream is down a question arrives, and afterwards nothing is missing", async () => {
    const realFetch = fetch;
    const cut = new AbortController();
    const mended = deferred();
    const spy = vi.spyOn(globalThis, "fetch").mockImplementation(async (input, init) => {
      if (!(input instanceof Request ? input.url : input.toString()).endsWith("/event")) return realFetch(input, init);
      if (cut.signal.aborted) return mended.promise.then(() => realFetch(input, init));
      const response = await realFetch(input, init);
      return new Response(response.body!.pipeThrough(new TransformStream(), { signal: cut.signal }), response);
    });
    onTestFinished(() => spy.mockRestore());
    await rig.opencode.close();
    const authorize = async () => (setTimeout(mended.resolve, 300), { allowed: true as const });
    const script = [{ tools: [shell("true")] }, { tools: [shell("cat ../outside.txt")] }, { text: "# Through" }];
    const agent = await openAgent(rig, script, { authorize });

    cut.abort();

    expect(await agent.prompt()).toEqual({ outcome: "answered", text: "# Through" });
    expect(agent.requests()[2].last).toContain("far away");
    expect(agent.told("usage")).toHaveLength(3);
    expect(agent.told("tool.ended").map(({ tool, error }) => error ?? tool)).toEqual(["shell", "shell"]);
  });
});
