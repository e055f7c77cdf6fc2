import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import type { Launch } from "../../core/protocol/index.ts";
import { OPENCODE_VERSIONS } from "../support/sandbox.ts";
import { createTerminal, KEYS } from "../support/terminal.ts";
import { deferred, openAgent, shareServer, shell } from "./harness.ts";

describe.each(OPENCODE_VERSIONS)("the interface of OpenCode %i.x", (opencode) => {
  const rig = shareServer({ opencode, files: { "opencode.json": "{}" } });

  function show({ file, args, cwd, env }: Launch) {
    const script = join(rig.box.root, "launch.cjs");
    rig.box.write(
      script,
      'require("child_process").spawnSync(process.argv[2], process.argv.slice(3), { stdio: "inherit" })',
    );
    return createTerminal(rig.box, [file, ...args], { script, cwd, env, columns: 110, rows: 40 });
  }

  test("it shows a finished session; after a take-over the user drives it and OpenCode asks, until it is ended", async () => {
    const { box } = rig;
    const agent = await openAgent(rig, [{ text: "The step's own report" }]);
    await agent.prompt();
    await agent.session.close();
    await rig.opencode.close();
    const session = { id: agent.session.id, directory: box.repo };

    const viewer = show(await rig.opencode.interfaceFor(session));
    await viewer.waitFor("The step's own report");
    viewer.close();

    box.model.scripts.other = ({ last }) =>
      last.includes("by hand") ? { tools: [shell("touch mine.txt")] } : { text: "As you wish" };
    const terminal = show(await rig.opencode.interfaceFor(session, { model: "scripted/other#high" }));
    await terminal.waitFor("The step's own report");
    terminal.press("Do it by hand");
    await terminal.waitFor("Do it by hand");
    terminal.press(KEYS.enter);
    await terminal.waitFor("Allow once");
    expect(existsSync(join(box.repo, "mine.txt"))).toBe(false);
    terminal.press(KEYS.enter);
    await terminal.waitFor("As you wish");

    expect(box.model.requests.at(-1)!.body).toMatchObject({ model: "other", reasoning_effort: "high" });
    expect(box.git("status", "--porcelain", "--ignored")).toBe("?? mine.txt");
    expect(agent.asked).toEqual([]);

    const late = deferred();
    box.model.scripts.other = () =>
      late.promise.then(() => ({ tools: [["write", { filePath: "late.txt", content: "" }]] }));
    terminal.press("And one more thing");
    await terminal.waitFor("And one more thing");
    terminal.press(KEYS.enter);
    await expect.poll(() => box.model.requests.at(-1)!.last).toContain("And one more thing");
    terminal.close();
    await rig.opencode.endTakeOver(box.repo);
    late.resolve();

    const next = await openAgent(rig, () => ({ text: "# Next" }), { id: session.id });
    expect(await next.prompt()).toEqual({ outcome: "answered", text: "# Next" });
    expect(JSON.stringify(await next.session.transcript())).toMatch(/MessageAbortedError|"outcome":"interrupted"/);
    expect(existsSync(join(box.repo, "late.txt"))).toBe(false);
  });
});
