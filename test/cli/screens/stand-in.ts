import { delimiter, join } from "node:path";
import type { Sandbox } from "../../support/sandbox.ts";

/** Puts a shell script of this name first on the sandbox's PATH. */
export function standIn(box: Sandbox, name: string, script: string) {
  box.write(join(box.root, "bin", name), `#!/bin/sh\n${script}\n`, 0o755);
  box.env.PATH = join(box.root, "bin") + delimiter + box.env.PATH;
}
