import { cpSync, existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { execa } from "execa";
import { expect, test } from "vitest";
import { createSandbox } from "../support/sandbox.ts";

/** npm needs the real settings and cache, but not what `npm test` has set for this checkout. */
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(?!config_)|^npm_config_.*prefix$/i.test(name)),
);
const npm = (cwd, ...args) => execa("npm", [...args, "--prefer-offline"], { cwd, env, extendEnv: false });

test("installed from a git URL and from npm pack, archer demo runs", { timeout: 600_000 }, async () => {
  const box = await createSandbox();
  const { stdout: listed } = await execa("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  for (const file of listed.split("\0").filter(existsSync)) cpSync(file, join(box.repo, file));
  box.git("add", "-A");
  box.git("commit", "-qm", "Copy the project");

  const { stdout: packed } = await npm(box.repo, "pack", "--json", "--pack-destination", box.root);
  const [{ filename, files }] = JSON.parse(packed);
  const kinds =
    /^(dist\/(?!extension|webview|config-server).*\.(js|txt)|(docs\/)?[\w-]+\.md|(schema|docs\/images)\/.*|LICENSE|package\.json)$/;
  // npm always packs the manifest's `main`, which is the extension's entry.
  expect(files.map(({ path }) => path).filter((path) => !kinds.test(path))).toEqual(["dist/extension.cjs"]);

  for (const [name, source] of Object.entries({ git: `git+${pathToFileURL(box.repo).href}`, pack: `./${filename}` })) {
    const prefix = join(box.root, name);
    await npm(box.root, "install", "--global", "--prefix", prefix, source);
    const installed = join(prefix, "lib/node_modules/archer");
    expect(readdirSync(installed)).not.toContain("node_modules");
    expect(box.read(join(installed, "dist/THIRD_PARTY_LICENSES.txt"))).toMatch(/^commander \d.*\(MIT\)\n\n.+/m);

    const options = { cwd: box.root, env: { ...box.env, TMPDIR: box.root }, extendEnv: false };
    const { stdout } = await execa(join(prefix, "bin/archer"), ["demo"], options);
    expect(stdout).toContain("Done: Search the reading list");
  }
});
