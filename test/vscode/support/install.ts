import { installExtension } from "./code-server.ts";
import { chromiumPath, codeServerCommand } from "./programs.ts";

export default async function setUp() {
  // Each says how to get what is missing, before the time for packaging is spent.
  chromiumPath();
  codeServerCommand();
  await installExtension();
}
