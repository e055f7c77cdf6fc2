import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import type { Launch } from "../../core/protocol/index.ts";
import { OPENCODE_VERSIONS } from "../support/sandbox.ts";
import { createTerminal, KEYS } from "../support/terminal.ts";
import { openAgent, shareServer, shell } from "./harness.ts";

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

  test("it shows a finished session; after a take-over the user drives it and OpenCode asks", async () => {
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
  });
});
