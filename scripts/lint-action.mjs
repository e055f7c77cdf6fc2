// actionlint checks an action through the workflows that use it, so this gives it those of the docs.
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const examples = [...readFileSync("docs/github-action.md", "utf8").matchAll(/^```yaml\n(.*?)^```/gms)];
const project = mkdtempSync(join(tmpdir(), "archer-actionlint-"));
try {
  for (const folder of [".git", ".github/workflows"]) mkdirSync(join(project, folder), { recursive: true });
  cpSync("action.yml", join(project, "action.yml"));
  for (const [index, [, workflow]] of examples.entries()) {
    writeFileSync(join(project, `.github/workflows/${index}.yml`), workflow.replaceAll("OWNER/archer@main", "./"));
  }
  execFileSync(process.argv[2] ?? "actionlint", { cwd: project, stdio: "inherit" });
} finally {
  rmSync(project, { recursive: true });
}
