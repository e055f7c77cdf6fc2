import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import which from "which";
import { obtainOpenCode } from "../../core/demo/obtain-opencode.ts";
import { Archer, createDemo } from "../../core/index.ts";
import { outcomeOf } from "../../core/protocol/index.ts";
import { createSandbox, OPENCODE_VERSIONS } from "../support/sandbox.ts";

const STEPS = ["implementer", "patterns", "security", "design", "tests", "adversarial"];

test.each(OPENCODE_VERSIONS)(
  "archer demo shows the whole story on OpenCode %i, with no Node or rg on PATH",
  async (opencode) => {
    const box = await createSandbox({ opencode });
    for (const tool of ["git", "bash"])
      box.write(join(box.root, "bin", tool), `#!/bin/sh\nexec ${which.sync(tool)} "$@"\n`, 0o755);
    const homeFiles = () => readdirSync(box.home, { recursive: true });
    const before = homeFiles();
    const { exitCode, stdout, stderr } = await box.archer(["demo"], {
      env: { TMPDIR: box.root, PATH: join(box.root, "bin") },
    });

    expect(exitCode, stdout + stderr).toBe(0);
    expect(stdout).toMatch(/scripted.*Done: Search.*archer\(adversarial\): .*archer --prompt-file/s);
    expect(homeFiles()).toEqual(before);

    const folder = /(\S+)SUMMARY\.md/.exec(stdout)[1];
    const events = readFileSync(join(folder, "events.jsonl"), "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    const ofType = (type) => events.filter((event) => event.type === type);
    const { root } = events[0].repository;
    expect(box.git("-C", root, "log", "--reverse", "--format=%s", "main..").match(/(?<=^archer\()\w+/gm)).toEqual(
      STEPS,
    );
    expect(ofType("checks.ran").map(({ round }) => round.results[0].passed)).toEqual([
      true,
      false,
      ...STEPS.map(() => true),
    ]);
    expect(ofType("step.tool").filter(({ error }) => error)).toEqual([]);
    expect(ofType("permission.decided").filter(({ by }) => by !== "rule")).toEqual([]);
    expect(ofType("step.todos").length).toBeGreaterThan(0);
    expect(readFileSync(join(folder, "SUMMARY.md"), "utf8")).toMatch(
      /AC4 .* met \| `test\/search.test.js:\d+`.*F1 .*`lib\/page.js:\d+` \| patterns \| fixed by security/s,
    );

    const server = execa(process.execPath, ["server.js"], { cwd: root, reject: false });
    onTestFinished(() => void server.kill());
    const { value: greeting } = await server.iterable()[Symbol.asyncIterator]().next();
    expect(await (await fetch(`${greeting.split(" ").at(-1)}/?q=c%2B%2B`)).text()).toContain("1 book found");
  },
);

test("the script answers notes at the gate, and a fix round where the security step is left out", async () => {
  const box = await createSandbox();
  const demo = await createDemo({ env: box.env, onNotice() {} });
  const archer = new Archer({ env: demo.env });
  onTestFinished(async () => {
    await Promise.all([archer.close(), demo.close()]);
    await execa("rm", ["-rf", join(demo.directory, "..")]);
  });
  const answers = [{ choice: "changes", notes: "Make it blue", comments: [] }, { choice: "approve" }];
  const run = await archer.start({ ...demo, options: { skip: ["security", "design"] }, interactive: true });
  run.subscribe((event) => {
    if (event.type === "question.asked")
      run.send({ type: "answer", question: event.question.id, answer: answers.shift() });
  });

  expect(outcomeOf(await run.ended)).toBe("done");
  expect(box.git("-C", demo.directory, "show", "HEAD:NOTES.md")).toBe("# Review notes\n\nMake it blue");
  expect(box.git("-C", demo.directory, "log", "-1", "--format=%s")).toMatch(/^archer\(adversarial-fix\): Escape/);
});

test("without an OpenCode the demo says so, asks npm once, and keeps nothing of a failed try", async () => {
  const box = await createSandbox();
  const npm = join(box.root, "bin/npm");
  // With APPDATA, the machine's own install folders are not searched.
  const env = { HOME: box.home, APPDATA: box.root, PATH: join(box.root, "bin") };
  const notices = [];
  const obtain = () => obtainOpenCode(env, (text) => notices.push(text));

  box.write(npm, "#!/bin/sh\necho no network >&2; exit 1", 0o755);
  await expect(obtain()).rejects.toThrow("Could not get OpenCode: no network");
  expect(readdirSync(join(box.home, ".cache/archer"))).toEqual([]);

  const bin = '"$3/node_modules/@opencode/cli/bin"';
  box.write(npm, `#!/bin/sh\nPATH=/bin:/usr/bin; mkdir -p ${bin}; ln -s ${box.env.ARCHER_OPENCODE} ${bin}`);
  const path = await obtain();
  box.write(npm, "#!/bin/sh\nexit 1");
  expect(await obtain()).toBe(path);
  expect(notices.join("\n")).toMatch(/not installed. Getting.*not installed. The demo uses its own copy/s);

  const { devDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
  expect(path).toContain(`opencode-${devDependencies["@opencode/cli"]}`);
});
