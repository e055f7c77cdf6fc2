import { hasSecretName } from "../../system/secret-names.ts";
import type { ToolInput } from "./messages.ts";

/** The grep tool's matches, without the lines of secret files. A search that names such a file has been asked. */
export function withoutSecretFiles(matches: string, { path, include }: ToolInput): string {
  if ([path, include].some((name) => typeof name === "string" && hasSecretName(name))) return matches;
  return matches.replaceAll(/^(\S.*):(?:[\r\n]+ {2}Line \d+: [^\n]*)+/gm, (section, file: string) =>
    hasSecretName(file) ? `${file}:\n  (Not shown, since the file may hold secrets.)` : section,
  );
}
